import { Chromium } from '../../browser/chromium';
import { onSoftwareGpus } from '../../software-gpus';
import type { Options } from '../options';
import { type Contestant, race } from '../race';
import { formatOutcome, type Report, type Row } from '../report';
import { describeMachine, versionsOf } from '../setting';
import { workloads } from '../workloads/catalogue';
import type { Counts } from './api-counts';
import { compiledGpuEngine, gpuEngines, PageContestant } from './contestant';
import { describeDevice } from './device';
import { ColdContestant, FIRST_RESULT_WORKLOAD } from './first-result';

/** On a software device, unless more are asked for: at most so many rounds, and no new one after so long. */
const SOFTWARE_ROUNDS = 3;
const SOFTWARE_PATIENCE_MS = 2000;
const COLD_ROUNDS = 3;

const NOTES = {
  software: 'It is a software device: the ratios say little of real GPUs, but the counts carry over.',
  counts:
    'Dispatches (or draw calls) and shaders are those of one run and the reading of its result, counted at the ' +
    "browser's API. The first run in a page compiles that many shaders.",
  peer: 'TensorFlow.js computes on the CPU where the inputs are small and not yet on the GPU: it then has no dispatch.',
  cold: 'The first result is timed from the start of the page, each time in a new Chromium, and is no part of the mean.',
};

type Counting = Contestant & { counts?: Counts };

async function rowOf(
  workload: string,
  contestants: Counting[],
  rounds: number,
  patience: number,
): Promise<Row> {
  const outcomes = await race(workload, contestants, rounds, patience);
  const times = contestants.map(({ label }) => `${label} ${formatOutcome(outcomes[label])}`);
  console.error(`${workload}: ${times.join(', ')}`);
  const figures = (count: (counts: Counts) => number): (number | null)[] =>
    contestants.map(({ counts }) => (counts ? count(counts) : null));
  const counts = {
    dispatches: figures(({ dispatches }) => dispatches),
    shaders: figures(({ shadersUsed, shadersCompiled }) => Math.max(shadersUsed, shadersCompiled)),
  };
  return { workload, outcomes, counts };
}

/** Races our 'webgpu' or 'webgl' against TensorFlow.js's, in one Chromium. */
export async function measureGpuSpeed(backend: string, options: Options): Promise<Report> {
  const [ours, peer] = gpuEngines(backend);
  const [own, peers] = [[ours, compiledGpuEngine(backend)], options.peers.length > 0 ? [peer] : []];
  const engines = [...own, ...peers];
  const launch = { hardware: !onSoftwareGpus };
  const chromium = await Chromium.launch(launch);
  const rows: Row[] = [];
  let device, rounds, patience;
  try {
    device = await describeDevice(chromium, backend);
    const hurries = device.isSoftware && !options.roundsAreGiven;
    [rounds, patience] = hurries ? [SOFTWARE_ROUNDS, SOFTWARE_PATIENCE_MS] : [options.rounds, Infinity];
    const contestants = engines.map((engine) => new PageContestant(chromium, engine));
    for (const workload of options.workloads.filter((name) => name in workloads))
      rows.push(await rowOf(workload, contestants, rounds, patience));
  } finally {
    await chromium.close();
  }

  const isCold = options.workloads.includes(FIRST_RESULT_WORKLOAD);
  const cold = engines.map((engine) => new ColdContestant(engine, launch));
  const coldRounds = patience === Infinity ? Math.min(rounds, COLD_ROUNDS) : 1;
  const labels = engines.map(({ label }) => label);
  return {
    machine: describeMachine(),
    versions: { Chromium: chromium.version, ...versionsOf(engines.map(({ packageName }) => packageName)) },
    rounds,
    labels,
    comparisons: peers.flatMap(({ label: baseline }) =>
      own.map(({ label: subject }) => ({
        title: `${subject === backend ? '' : 'compiled '}vs ${baseline}`,
        subject,
        baseline,
      })),
    ),
    rows,
    ...(isCold && {
      apart: [await rowOf(`first result of ${FIRST_RESULT_WORKLOAD}`, cold, coldRounds, Infinity)],
    }),
    notes: [
      `The device is ${device.name}.${device.isSoftware ? ` ${NOTES.software}` : ''}`,
      ...(patience === Infinity ? [] : [`A workload takes no further round after ${patience / 1000} s.`]),
      NOTES.counts,
      ...(peers.length > 0 ? [NOTES.peer] : []),
      ...(isCold ? [NOTES.cold] : []),
    ],
  };
}
