import * as tf from '@isotensor/core';
import { exact } from '../accuracy';
import { NdArray } from '../reference/nd-array';
import { mapLeaves } from '../reference/tree';
import { compare } from './compare';
import { hasOwnMemory } from './device';
import { Failure } from './failure';
import { fromTensor, tensorsOf, toTensor } from './transfer';

// One of these spoils a sum, a maximum or a minimum that starts from what the memory held.
const GARBAGE = [3.1e33, NaN, -2.7e33];
const INT_GARBAGE = 0x5eadbeef;
const GUARD = new NdArray([16], 'float32', new Float64Array(16).fill(Math.fround(-1.2345e-12)));

function garbageLike({ size, dtype }: NdArray): tf.Tensor {
  // What is written from the host may never reach a device's memory, if no kernel reads it.
  if (hasOwnMemory()) {
    if (dtype === 'bool') return tf.fill([size], 1, dtype);
    return dtype === 'int32'
      ? tf.fill([size], INT_GARBAGE, dtype)
      : tf.fill([size], GARBAGE[size % GARBAGE.length]);
  }
  if (dtype === 'bool') return tf.tensor(new Uint8Array(size).fill(1), [size], 'bool');
  if (dtype === 'int32') return tf.tensor(new Int32Array(size).fill(INT_GARBAGE), [size], 'int32');
  const values = new Float32Array(size);
  for (let i = 0; i < size; i++) values[i] = GARBAGE[(i + size) % GARBAGE.length];
  return tf.tensor(values, [size], 'float32');
}

function counts(): Record<string, number> {
  const { numTensors, numBytes } = tf.memory();
  return { tensors: numTensors, bytes: numBytes, "of the backend's buffers": tf.backend().numDataIds() };
}

/** Holds the tensors of one trial, and watches over the memory around them. */
export class Workbench {
  private readonly inputs = new Map<NdArray, { tensor: tf.Tensor; name: string }>();
  private readonly guards: tf.Tensor[] = [];
  private readonly results: tf.Tensor[] = [];

  /** Runs a trial, frees its tensors, and fails if anything else is left. */
  static async use(trial: (bench: Workbench) => Promise<void>): Promise<void> {
    const before = counts();
    const bench = new Workbench();
    try {
      await trial(bench);
      await bench.releaseInputs();
    } finally {
      tf.dispose([[...bench.inputs.values()].map(({ tensor }) => tensor), bench.guards, bench.results]);
    }
    for (const [what, count] of Object.entries(counts())) {
      const change = count - before[what];
      if (change > 0) throw new Failure(`Leaked ${change} ${what}.`);
      if (change < 0) throw new Failure(`Freed ${-change} ${what} too many.`);
    }
  }

  /** The arguments with a tensor for each array. An array that comes twice is one tensor. */
  upload(args: readonly unknown[], make = toTensor): unknown[] {
    return mapLeaves(args, NdArray, (x, path) => {
      const input = this.inputs.get(x) ?? { tensor: make(x), name: `arguments${path}` };
      this.inputs.set(x, input);
      return input.tensor;
    }) as unknown[];
  }

  /** A live input with the same elements, in whatever shape. */
  inputHolding(x: NdArray): tf.Tensor | undefined {
    const holdsSame = (other: NdArray): boolean =>
      other.size === x.size && !compare(other.reshape(x.shape), x, exact);
    return [...this.inputs].find(([other]) => holdsSame(other))?.[1].tensor;
  }

  /** Leaves freed blocks of garbage where results like these are likely to go, each with a guard behind it. */
  soil(results: Iterable<NdArray>): void {
    const blocks = [...results].filter(({ dtype }) => dtype !== 'string').slice(0, 4);
    const garbage = blocks.map((like) => {
      const planes = (like.imag ? [like, like] : [like]).map(garbageLike);
      this.guards.push(toTensor(GUARD));
      return planes;
    });
    tf.dispose(garbage);
  }

  /** Takes charge of a result's tensors. */
  adopt(result: unknown): Map<string, tf.Tensor> {
    const tensors = tensorsOf(result);
    this.results.push(...tensors.values());
    return tensors;
  }

  /** Frees the inputs and the guards, after seeing that they hold what they were given. */
  async releaseInputs(): Promise<void> {
    const watched = [
      ...[...this.inputs].map(([x, { tensor, name }]) => ({ x, tensor, name: `An input changed: ${name}` })),
      ...this.guards.map((tensor) => ({
        x: GUARD,
        tensor,
        name: 'A write went astray: an unrelated tensor',
      })),
    ].filter(({ tensor }) => !tensor.isDisposed);
    const found = await Promise.all(watched.map(({ tensor }) => fromTensor(tensor)));
    watched.forEach(({ x, name }, i) => {
      const difference = compare(found[i], x, exact);
      if (difference) throw new Failure(`${name} ${difference.text}`);
    });
    tf.dispose(watched.map(({ tensor }) => tensor).filter((tensor) => !this.results.includes(tensor)));
    this.inputs.clear();
    this.guards.length = 0;
  }
}
