// The form that runs the conformance suite, and stops it.
import { BACKENDS } from '../jobs';
import type { BackendName } from '../jobs';
import { byId } from './dom';
import { runJob } from './run-job';
import { SuiteView } from './suite-view';

const form = byId<HTMLFormElement>('suite-form');
const settings = byId<HTMLFieldSetElement>('suite-settings');
const button = byId<HTMLButtonElement>('suite-button');

/** What the button does while the suite runs. It stays one button, so that it keeps the keyboard's focus. */
let interrupt: (() => void) | undefined;

async function runSuite(): Promise<void> {
  const given = new FormData(form);
  const backend = given.get('backend') as BackendName;
  const prefixes = String(given.get('only'))
    .split(/[\s,]+/)
    .filter(Boolean);
  const input = { only: prefixes.length > 0 ? prefixes : [''], runs: Number(given.get('runs')) };
  const title = BACKENDS[backend];
  const view = new SuiteView(title);
  const job = runJob('conformance', backend, input, view);

  const idleLabel = button.textContent;
  button.focus();
  settings.disabled = true;
  button.textContent = 'Stop';
  interrupt = () => {
    // The case at hand runs to its end, which on a device that hangs never comes.
    job.stop();
    button.textContent = 'Stopping… Press to give up the report';
    interrupt = job.cancel;
  };
  const outcome = await job.outcome;
  interrupt = undefined;
  settings.disabled = false;
  button.textContent = idleLabel;

  if (outcome?.kind === 'result') view.showReport(outcome.result);
  else if (!outcome) view.showEnd('warn', 'stopped', 'There is no report.');
  else if (outcome.kind === 'failed') view.showEnd('bad', 'could not run', outcome.reason);
  else view.showEnd('warn', `${title} cannot start`, outcome.reason);
}

export function startSuiteSection(beforeRun: () => void): void {
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    if (interrupt) return interrupt();
    beforeRun();
    void runSuite();
  });
}
