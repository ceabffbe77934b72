import { messageOf } from '../command';
import { EngineProcess } from './engine-process';
import { COMPILED, engines, OURS } from './engines/table';
import type { Options } from './options';
import { race } from './race';
import { formatOutcome, type Comparison, type Report, type Row } from './report';
import { describeMachine, versionsOf } from './setting';
import { trainings, workloads } from './workloads/catalogue';
import { demandOf } from './workloads/demand';

/** One sentence for each caveat, naming all the engines that share it. */
function caveatsOf(names: string[]): string[] {
  return [...new Set(names.flatMap((name) => engines[name].caveat ?? []))].map(
    (caveat) => `${names.filter((name) => engines[name].caveat === caveat).join(', ')}: ${caveat}.`,
  );
}

function takes(engine: string, workload: string): boolean {
  const { runs = ['workloads'], probes } = engines[engine];
  const kind = workload in workloads ? 'workloads' : workload in trainings ? 'trainings' : 'trainedModels';
  return runs.includes(kind) && (probes?.(demandOf(workloads[workload])) ?? true);
}

/** Races the chosen engines on the chosen workloads. `script` is the file that serves an engine. */
export async function measureSpeed(options: Options, script: string): Promise<Report> {
  const { threads, rounds, scaling } = options;
  const ourLabel = (count: number): string => (count === threads ? COMPILED : `${COMPILED} on ${count}`);
  const contestants = [...new Set(scaling ? [threads, 1, 2] : [threads])].map(
    (count) => new EngineProcess(ourLabel(count), script, COMPILED, count),
  );
  contestants.unshift(new EngineProcess(OURS, script, OURS, threads));
  const peers: string[] = [];
  const notes: string[] = [];
  const rows: Row[] = [];

  try {
    for (const name of options.peers) {
      const peer = new EngineProcess(name, script, name, threads);
      const granted = await peer.start().catch((thrown) => {
        throw new Error(`${name} did not start (--peers can leave it out): ${messageOf(thrown)}`);
      });
      if (granted === threads) {
        contestants.push(peer);
        peers.push(name);
      } else {
        peer.stop();
        notes.push(`${name} is left out: in Node it uses ${granted} of the ${threads} threads asked for.`);
      }
    }
    for (const workload of options.workloads) {
      const runners = contestants.filter(({ engine }) => takes(engine, workload));
      const outcomes = await race(workload, runners, rounds);
      rows.push({ workload, outcomes });
      const times = runners.map(({ label }) => `${label} ${formatOutcome(outcomes[label])}`);
      console.error(`[${rows.length}/${options.workloads.length}] ${workload}: ${times.join(', ')}`);
    }
  } finally {
    for (const contestant of contestants) contestant.stop();
  }

  const comparisons: Comparison[] = [OURS, ...peers].map((peer) => {
    const isShare = engines[peer].probes !== undefined;
    return {
      title: `${isShare ? 'of' : 'vs'} ${peer === OURS ? 'eager' : peer}`,
      subject: COMPILED,
      baseline: peer,
      isShare,
    };
  });
  if (scaling) comparisons.push({ title: '2 threads vs 1', subject: ourLabel(2), baseline: ourLabel(1) });
  if (peers.every((peer) => engines[peer].probes))
    notes.push('No peer ran, so our results were checked against no other engine.');
  return {
    machine: describeMachine(),
    versions: versionsOf([OURS, ...peers].map((name) => engines[name].packageName)),
    threads,
    rounds,
    labels: contestants.filter(({ engine }) => !engines[engine].probes).map(({ label }) => label),
    comparisons,
    rows: rows.filter(({ workload }) => workload in workloads),
    apart: rows.filter(({ workload }) => !(workload in workloads)),
    notes: [`${OURS} runs op by op. The ratios are those of ${COMPILED}.`, ...caveatsOf(peers), ...notes],
  };
}
