import { sizeFromShape } from '@isotensor/core/backend';
import { Executor, type OpDesc, Scope } from '@isotensor/graph';
import { describePort, type ModelData, type ModelTensorInfo, type Weight } from './model-data';
import { lengthOf } from './tensor-files/bytes';

/** What a model is made of, whether or not it can run. */
export interface ModelSummary {
  /** Such as 'SavedModel'. */
  readonly format: string;
  readonly inputs: readonly ModelTensorInfo[];
  readonly outputs: readonly ModelTensorInfo[];
  /** The constants and variables. `bytes` is what they take once loaded. */
  readonly weights: { readonly count: number; readonly elements: number; readonly bytes: number };
  /** How many nodes of each type the outputs need, the commonest first. Inputs and weights do not count. */
  readonly ops: Readonly<Record<string, number>>;
  /** Those of them that cannot run. */
  readonly unsupported: readonly {
    readonly op: string;
    readonly reason: string;
    readonly nodes: readonly string[];
  }[];
}

const BYTES = { float32: 4, int32: 4, bool: 1, complex64: 8 };

function bytesOf(weight: Weight): number {
  if (weight.dtype !== 'string') return sizeFromShape(weight.shape) * BYTES[weight.dtype];
  return lengthOf(weight.values() as Uint8Array[]);
}

function countNodes(ops: readonly OpDesc[]): Record<string, number> {
  const nodes = new Map<string, Set<string>>();
  for (const { name, origin } of ops) {
    if (name !== undefined && origin) nodes.set(origin, (nodes.get(origin) ?? new Set<string>()).add(name));
  }
  const counts = [...nodes].map(([op, { size }]) => [op, size] as const);
  return Object.fromEntries(counts.sort(([a, m], [b, n]) => n - m || (a < b ? -1 : 1)));
}

/** Makes no tensor, and so needs no backend. */
export function summarize(data: ModelData, format: string): ModelSummary {
  const { program, states = new Map<string, never>(), initializers = [] } = data;
  const given = new Scope();
  for (const name of [...data.weights.keys(), ...states.keys()]) given.createVariable(name);
  const { ops, faults } = new Executor(program, given).survey(program.inputs, [
    ...program.outputs,
    ...initializers,
  ]);
  const initials = [...states.values()].flatMap(({ initial }) => initial ?? []);
  const weights = [...new Set([...data.weights.values(), ...initials])];
  return {
    format,
    inputs: data.inputs.map(describePort),
    outputs: data.outputs.map(describePort),
    weights: {
      count: weights.length,
      elements: weights.reduce((total, { shape }) => total + sizeFromShape(shape), 0),
      bytes: weights.reduce((total, weight) => total + bytesOf(weight), 0),
    },
    ops: countNodes(ops),
    unsupported: [...faults].map(([reason, refused]) => ({
      op: refused[0].origin ?? refused[0].type,
      reason,
      nodes: [...new Set(refused.flatMap(({ name }) => name ?? []))],
    })),
  };
}
