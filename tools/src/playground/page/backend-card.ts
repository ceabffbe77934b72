import type { Findings, Stage } from '../../demo/detector';
import type { Device } from '../jobs';
import type { Agreement } from './agreement';
import { badge, byId, element } from './dom';
import type { Tone } from './dom';
import { duration } from './format';

const STAGES: Record<Stage, string> = {
  load: 'Loading the model…',
  firstRun: 'First run, which compiles the kernels…',
  steadyRun: 'Timing steady runs…',
};

/** What one backend made of the photo. */
export class BackendCard {
  readonly root: HTMLElement;
  private readonly badges = element('span', 'badges');
  private readonly device = element('p', 'device');
  private readonly body = element('div', 'body');

  constructor(readonly title: string) {
    const header = element('header', '', element('h3', '', title), this.badges);
    this.root = element('li', 'card', header, this.device, this.body);
    this.showNote('Waiting for its turn');
  }

  showDevice({ name, isSoftware }: Device): void {
    this.device.textContent = name;
    if (!isSoftware) return;
    this.badges.append(badge('warn', 'software'));
    byId('software-note').hidden = false;
  }

  showNote(text: string, isBusy = false): void {
    this.root.ariaBusy = String(isBusy);
    this.body.replaceChildren(element('p', 'note', text));
  }

  showStage(stage: Stage): void {
    this.showNote(STAGES[stage], true);
  }

  showProblem(tone: Tone, label: string, reason: string): void {
    this.badges.append(badge(tone, label));
    this.showNote(reason);
  }

  showTimes({ firstRun, steadyRun }: Findings['milliseconds']): void {
    const figure = (name: string, time: number): HTMLElement =>
      element('div', '', element('dt', '', name), element('dd', '', duration(time)));
    this.root.ariaBusy = 'false';
    this.body.replaceChildren(
      element('dl', 'times', figure('Steady', steadyRun), figure('First run', firstRun)),
    );
  }

  showAgreement({ agrees, text }: Agreement, other: string): void {
    const verdict = element(
      'b',
      agrees ? 'good' : 'bad',
      `${agrees ? 'Agrees with' : 'Differs from'} ${other}: `,
    );
    this.body.append(element('p', 'note', verdict, text));
  }
}
