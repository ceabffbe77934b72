// The progress and the result of a run of the conformance suite.
import type { CaseResult } from '@isotensor/conformance';
import type { Device, Jobs } from '../jobs';
import { badge, byId, element } from './dom';
import type { Tone } from './dom';
import { count, duration } from './format';

/** The report has them all. */
const MAX_FAILURES_SHOWN = 20;

const NO_BREAK = '\u00a0';

const bar = byId<HTMLProgressElement>('suite-bar');
const failures = byId('suite-failures');
const downloads = byId('suite-downloads');

function failureItem({ address, status, message, input }: CaseResult): HTMLElement {
  const details = element('pre', '', [message, input].filter(Boolean).join('\n'));
  return element('li', '', element('details', '', element('summary', '', `${address}: ${status}`), details));
}

function offer(id: string, name: string, type: string, text: string): void {
  const link = byId<HTMLAnchorElement>(id);
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
}

export class SuiteView {
  private readonly started = performance.now();
  private passed = 0;
  private failed = 0;

  constructor(private readonly title: string) {
    for (const id of ['suite-device', 'suite-counts', 'suite-case', 'suite-failures'])
      byId(id).replaceChildren();
    byId('suite-verdict').textContent = `Starting ${title}…`;
    bar.removeAttribute('value');
    byId('suite-result').hidden = bar.hidden = false;
    downloads.hidden = true;
  }

  onStart({ name, isSoftware }: Device): void {
    byId('suite-verdict').textContent = `Running on ${this.title}…`;
    byId('suite-device').replaceChildren(`${name} `, isSoftware ? badge('warn', 'software') : '');
  }

  onProgress({ result, done, total }: Jobs['conformance']['progress']): void {
    if (result.status === 'passed') this.passed++;
    else if (++this.failed <= MAX_FAILURES_SHOWN) failures.append(failureItem(result));
    else if (this.failed === MAX_FAILURES_SHOWN + 1)
      failures.append(element('li', 'note', 'The other failures are in the report.'));
    Object.assign(bar, { max: total, value: done });
    byId('suite-case').textContent = result.address;
    byId('suite-counts').textContent = [
      `${count(done)} of ${count(total)} cases`,
      `${count(this.passed)} passed`,
      `${count(this.failed)} failed`,
      duration(performance.now() - this.started),
    ]
      .map((part) => part.replaceAll(' ', NO_BREAK))
      .join(' · ');
  }

  showEnd(tone: Tone, label: string, text: string): void {
    byId('suite-verdict').replaceChildren(badge(tone, label), ` ${text}`);
    byId('suite-case').replaceChildren();
    bar.hidden = this.passed + this.failed === 0;
  }

  showReport({ report, html }: Jobs['conformance']['result']): void {
    const { title, failed } = this;
    if (failed > 0) this.showEnd('bad', 'fails', `${title} failed ${count(failed)} of the cases that ran.`);
    else if (report.ok) this.showEnd('good', 'passes', `${title} passed every case that you asked for.`);
    else this.showEnd('warn', 'stopped', `${title} passed the cases that ran. The report has those.`);
    const name = `isotensor-conformance-${report.backend}`;
    offer('download-html', `${name}.html`, 'text/html', html);
    offer('download-json', `${name}.json`, 'application/json', JSON.stringify(report, null, 2));
    downloads.hidden = false;
  }
}
