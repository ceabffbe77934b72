// Runs the detector on each backend in turn, so that none takes time from another.
import type { Picture } from '@isotensor/cli/internal';
import type { Findings } from '../../demo/detector';
import { BACKENDS } from '../jobs';
import type { BackendName } from '../jobs';
import { agreementOf } from './agreement';
import { BackendCard } from './backend-card';
import { byId } from './dom';
import { clearBoxes, showBoxes } from './photo-view';
import { runJob } from './run-job';

/** Resolves when every backend has had its turn, or at once when `signal` stops it. */
export async function race(picture: Picture, signal: AbortSignal): Promise<void> {
  const cards = new Map(Object.entries(BACKENDS).map(([name, title]) => [name, new BackendCard(title)]));
  byId('backends').replaceChildren(...[...cards.values()].map(({ root }) => root));
  clearBoxes('Looking…');
  let first: { findings: Findings; title: string } | undefined;

  for (const [backend, card] of cards) {
    if (signal.aborted) {
      card.showNote('Stopped');
      continue;
    }
    card.showNote('Starting…', true);
    const job = runJob('detect', backend as BackendName, picture, {
      onStart: (device) => card.showDevice(device),
      onProgress: (stage) => card.showStage(stage),
    });
    signal.addEventListener('abort', job.cancel);
    const outcome = await job.outcome;
    if (outcome?.kind === 'result') {
      const findings = outcome.result;
      card.showTimes(findings.milliseconds);
      if (first) card.showAgreement(agreementOf(findings, first.findings), first.title);
      else showBoxes(findings.detections, picture);
      first ??= { findings, title: card.title };
    } else if (!outcome) card.showNote('Stopped');
    else if (outcome.kind === 'failed') card.showProblem('bad', 'failed', outcome.reason);
    else card.showProblem('warn', 'cannot start', outcome.reason);
  }
  if (!first) clearBoxes(signal.aborted ? 'Stopped.' : 'No backend could run the model.');
}
