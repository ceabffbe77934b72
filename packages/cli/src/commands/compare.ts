import type { Tensor } from '@isotensor/core';
import type { Model } from '@isotensor/models';
import { InvalidArgumentError } from 'commander';
import { BACKENDS, GPU_BACKENDS, tryBackend, useBackend } from '../backends';
import { type Difference, differenceOf, formatError, type Snapshot, snapshotOf } from '../difference';
import { EXIT, UsageError } from '../errors';
import { inputSection, withInputs } from '../inputs/gather';
import { sourceName, withModel, withResults } from '../open-model';
import { type RunningOptions, withRunningOptions } from '../options';
import type { Advance } from '../report/terminal';
import { counted, section } from '../report/text';
import type { Subcommand } from './command';

interface Options extends RunningOptions {
  readonly backend?: string[];
  readonly tolerance: number;
}

interface Node {
  readonly name: string;
  readonly op: string;
}

/** All that a run on the first backend computed. */
interface Reference {
  readonly nodes: (Node & { readonly outputs: Snapshot[] })[];
  readonly outputs: Map<string, Snapshot>;
}

interface Comparison {
  readonly parting: (Node & Difference & { readonly position: number }) | undefined;
  /** Of the nodes before that one. */
  readonly largestError: number;
  readonly outputs: ({ readonly name: string } & Difference)[];
}

function parseTolerance(text: string): number {
  if (text.trim() === '' || !(Number(text) >= 0))
    throw new InvalidArgumentError('It must be a number from 0.');
  return Number(text);
}

async function chooseBackends(given: readonly string[] = []): Promise<string[]> {
  if (given.length > 2) throw new UsageError(`Name one or two backends, not ${given.length}.`);
  if (given.length > 0) return ['cpu', ...given].slice(-2);
  for (const name of GPU_BACKENDS) if (!(await tryBackend(name))) return ['cpu', name];
  throw new Error("No backend but the CPU's starts here. Run 'isotensor doctor' to see why.");
}

async function runReference(
  model: Model,
  inputs: Record<string, Tensor>,
  { output }: Options,
): Promise<Reference> {
  const nodes: Reference['nodes'] = [];
  const running = model.run(inputs, output, {
    onNode: ({ name, op, outputs }) => void nodes.push({ name, op, outputs: outputs.map(snapshotOf) }),
  });
  return withResults(running, async (results) => ({
    nodes,
    outputs: new Map(results.map(([name, tensor]) => [name, snapshotOf(tensor)])),
  }));
}

function differenceAt(
  expected: Reference['nodes'][number] | undefined,
  name: string,
  outputs: readonly Tensor[],
): Difference {
  if (expected?.name !== name || expected.outputs.length !== outputs.length) {
    return { error: Infinity, detail: 'the runs took different branches' };
  }
  const differences = outputs.map((tensor, i) => differenceOf(expected.outputs[i], snapshotOf(tensor)));
  return differences.reduce((a, b) => (b.error > a.error ? b : a), { error: 0, detail: '' });
}

async function runAgainst(
  model: Model,
  inputs: Record<string, Tensor>,
  { output, tolerance }: Options,
  reference: Reference,
  advance: Advance,
): Promise<Comparison> {
  let parting: Comparison['parting'];
  let [position, largestError] = [0, 0];
  const running = model.run(inputs, output, {
    onNode({ name, op, outputs }) {
      advance(++position, reference.nodes.length);
      if (parting) return;
      const difference = differenceAt(reference.nodes[position - 1], name, outputs);
      if (difference.error > tolerance) parting = { name, op, position, ...difference };
      else largestError = Math.max(largestError, difference.error);
    },
  });
  return withResults(running, async (results) => ({
    parting,
    largestError,
    outputs: results.map(([name, tensor]) => ({
      name,
      ...differenceOf(reference.outputs.get(name) as Snapshot, snapshotOf(tensor)),
    })),
  }));
}

function verdict({ parting, largestError }: Comparison, nodes: number, tolerance: number): string[] {
  const within = `The largest error is ${formatError(largestError)}, and the tolerance ${tolerance}.`;
  if (!parting) return [`They agree at all ${counted(nodes, 'node')}. ${within}`];
  const { name, op, position, error, detail } = parting;
  return [
    `They part at node '${name}' (${op}), number ${position} of ${nodes}:`,
    `  ${detail}${Number.isFinite(error) ? `, an error of ${formatError(error)}` : ''}`,
    `Before it, ${within.replace('The', 'the')}`,
  ];
}

export const compare: Subcommand<Options> = {
  name: 'compare',
  summary: 'run a model on two backends, and name the first node where they part',
  examples: [
    'compare model.json --backend webgpu',
    'compare model.pb -b webgl -b webgpu --input x=photo.jpg',
  ],
  declare(command) {
    command
      .option(
        '-b, --backend <name>',
        `two of ${BACKENDS.join(', ')}; or one, to compare with cpu (default: the first GPU that starts)`,
        (names: string, earlier: string[] = []) => [...earlier, ...names.split(',')],
      )
      .option(
        '--tolerance <error>',
        "the largest difference allowed, over a tensor's largest value",
        parseTolerance,
        0.001,
      );
    withRunningOptions(command, true);
  },
  async execute(options, terminal, source) {
    const [backends, { tolerance }] = [await chooseBackends(options.backend), options];
    for (const name of backends.toReversed()) await useBackend(name);
    return withModel(source, options, terminal, (first) =>
      withInputs(first, options, true, async ({ tensors, summaries: inputs }) => {
        const reference = await terminal.withProgress(`On ${backends[0]}`, () =>
          runReference(first, tensors, options),
        );
        // A model may change its variables as it runs, so the second backend gets a fresh one.
        await useBackend(backends[1]);
        const comparison = await withModel(source, options, terminal, (second) =>
          terminal.withProgress(`On ${backends[1]}`, (advance) =>
            runAgainst(second, tensors, options, reference, advance),
          ),
        );
        const nodes = reference.nodes.length;
        const agree = !comparison.parting && comparison.outputs.every(({ error }) => error <= tolerance);
        const outputs = comparison.outputs.map(({ name, error, detail }) => [
          name,
          formatError(error),
          detail,
        ]);
        return {
          data: { model: sourceName(source), backends, tolerance, inputs, agree, nodes, ...comparison },
          lines: [
            `${sourceName(source)} on ${backends.join(' against ')}`,
            ...inputSection(inputs),
            ...section('Outputs, and their errors', outputs),
            '',
            ...verdict(comparison, nodes, tolerance),
          ],
          exitCode: agree ? EXIT.success : EXIT.disagreement,
        };
      }),
    );
  },
};
