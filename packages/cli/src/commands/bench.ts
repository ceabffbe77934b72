import { backend as activeBackend, type Tensor } from '@isotensor/core';
import type { RunOptions } from '@isotensor/models';
import { useBackend } from '../backends';
import { inputSection, withInputs } from '../inputs/gather';
import { sourceName, timed, withModel, withResults } from '../open-model';
import { backendOption, positiveInteger, type RunningOptions, withRunningOptions } from '../options';
import type { Advance } from '../report/terminal';
import { counted, formatTime, section } from '../report/text';
import type { Subcommand } from './command';

interface Options extends RunningOptions {
  readonly backend: string;
  readonly runs?: number;
}

type Run = (watch?: RunOptions) => Promise<unknown>;

const DEFAULT_DURATION_MS = 2000;
const MIN_RUNS = 3;
const PROFILED_RUNS = 3;
const SLOWEST_SHOWN = 8;

/** The times of warm runs, from the shortest up. */
async function timeRuns(run: Run, runs: number | undefined, advance: Advance): Promise<number[]> {
  const times: number[] = [];
  for (let elapsed = 0, done = 0; done < 1;) {
    const [, milliseconds] = await timed(run);
    times.push(milliseconds);
    elapsed += milliseconds;
    done = runs ? times.length / runs : Math.min(elapsed / DEFAULT_DURATION_MS, times.length / MIN_RUNS);
    advance(done, 1);
  }
  return times.sort((a, b) => a - b);
}

interface NodeTime {
  readonly name: string;
  readonly op: string;
  ms: number;
}

/** The time of each node. A GPU is waited for after each, so their sum may exceed that of a plain run. */
async function timeNodes(run: Run): Promise<Map<string, NodeTime>> {
  const nodes = new Map<string, NodeTime>();
  let start = performance.now();
  await run({
    onNode({ name, op }) {
      activeBackend().finishSync?.();
      const node = nodes.get(name) ?? { name, op, ms: 0 };
      node.ms += performance.now() - start;
      nodes.set(name, node);
      start = performance.now();
    },
  });
  return nodes;
}

/** Each node's shortest time in a few runs, which leaves out what disturbed any one of them. */
async function profile(run: Run, runs: number, advance: Advance): Promise<NodeTime[]> {
  const best = await timeNodes(run);
  for (let done = 1; done < runs; done++) {
    advance(done, runs);
    for (const [name, node] of await timeNodes(run))
      if (node.ms < (best.get(name)?.ms ?? Infinity)) best.set(name, node);
  }
  return [...best.values()].sort((a, b) => b.ms - a.ms);
}

function byOp(nodes: readonly NodeTime[]): { op: string; nodes: number; ms: number }[] {
  const totals = new Map(nodes.map(({ op }) => [op, { op, nodes: 0, ms: 0 }]));
  for (const { op, ms } of nodes) {
    const total = totals.get(op) as { nodes: number; ms: number };
    total.nodes++;
    total.ms += ms;
  }
  return [...totals.values()].sort((a, b) => b.ms - a.ms);
}

function profileLines(nodes: readonly NodeTime[]): string[] {
  const total = nodes.reduce((sum, { ms }) => sum + ms, 0);
  const cost = (ms: number): string[] => [formatTime(ms), `${Math.round((100 * ms) / total)}%`];
  const ops = byOp(nodes).map(({ op, nodes: count, ms }) => [...cost(ms), op, counted(count, 'node')]);
  return [
    ...section('Slowest ops', ops.slice(0, SLOWEST_SHOWN)),
    ...section(
      'Slowest nodes',
      nodes.slice(0, SLOWEST_SHOWN).map(({ name, op, ms }) => [...cost(ms), op, name]),
    ),
  ];
}

const readAll = (results: [string, Tensor][]): Promise<unknown> =>
  Promise.all(results.map(([, x]) => x.data()));

export const bench: Subcommand<Options> = {
  name: 'bench',
  summary: 'time a model, and show its slowest ops; inputs that are not given are made up',
  examples: ['bench model.json --backend webgpu', 'bench inference.pdmodel --shape x=1,3,48,320 --runs 100'],
  declare(command) {
    command
      .option(
        '-n, --runs <count>',
        'how many warm runs to time (default: as many as take 2 s)',
        positiveInteger,
      )
      .addOption(backendOption('where to compute').default('cpu'));
    withRunningOptions(command, true);
  },
  async execute(options, terminal, source) {
    const { backend } = options;
    await useBackend(backend);
    return withModel(source, options, terminal, (model, loadMs) =>
      withInputs(model, options, true, async ({ tensors, summaries: inputs }) => {
        const run: Run = (watch) => withResults(model.run(tensors, options.output, watch), readAll);
        const [, firstRunMs] = await terminal.withProgress('First run', () => timed(run));
        const times = await terminal.withProgress('Timing', (advance) =>
          timeRuns(run, options.runs, advance),
        );
        const runs = times.length;
        const nodes = await terminal.withProgress('Profiling', (advance) =>
          profile(run, Math.min(runs, PROFILED_RUNS), advance),
        );
        const [minMs, maxMs] = [times[0], times[runs - 1]];
        const medianMs = (times[(runs - 1) >> 1] + times[runs >> 1]) / 2;
        const figures = { loadMs, firstRunMs, runs, medianMs, minMs, maxMs };
        const range = `median of ${counted(runs, 'run')}, from ${formatTime(minMs)} to ${formatTime(maxMs)}`;
        return {
          data: { model: sourceName(source), backend, inputs, ...figures, ops: byOp(nodes), nodes },
          lines: [
            `${sourceName(source)} on ${backend}`,
            ...inputSection(inputs),
            ...section('Times', [
              ['load', formatTime(loadMs), ''],
              ['first run', formatTime(firstRunMs), 'compiles the kernels'],
              ['warm run', formatTime(medianMs), range],
            ]),
            ...profileLines(nodes),
          ],
        };
      }),
    );
  },
};
