// A computation, with a plain formula for each element of its result. A few elements are checked, which costs
// little beside the computation, and needs no other engine.
import assert from 'node:assert/strict';
import * as tf from '@isotensor/core';
import type { Dice } from '../dice';

const CHECKED_ELEMENTS = 16;
/** Of the larger of 1 and the element. Faults of memory and of state miss by far more. */
const TOLERANCE = 1e-3;
/** Of a larger result, only the elements to check are read. */
const MAX_READ = 2 ** 22;

export const sizeOf = (shape: readonly number[]): number => shape.reduce((size, side) => size * side, 1);

export function sumOver(count: number, term: (index: number) => number): number {
  let sum = 0;
  for (let index = 0; index < count; index++) sum += term(index);
  return sum;
}

export function maxOver(count: number, term: (index: number) => number): number {
  let max = -Infinity;
  for (let index = 0; index < count; index++) max = Math.max(max, term(index));
  return max;
}

/** Values on the host. */
export class Operand {
  constructor(
    readonly shape: number[],
    readonly values: Float32Array | Int32Array,
  ) {}

  /** Between `-scale` and `scale`. */
  static floats(dice: Dice, shape: number[], scale = 1): Operand {
    const values = new Float32Array(sizeOf(shape));
    for (let i = 0; i < values.length; i++) values[i] = scale * (2 * dice.unit() - 1);
    return new Operand(shape, values);
  }

  static indices(dice: Dice, shape: number[], limit: number): Operand {
    return new Operand(
      shape,
      new Int32Array(sizeOf(shape)).map(() => dice.int(0, limit - 1)),
    );
  }

  /** Outside of the shape it is `undefined`. */
  find(...at: number[]): number | undefined {
    return at.every((i, axis) => i >= 0 && i < this.shape[axis]) ? this.at(...at) : undefined;
  }

  at(...at: number[]): number {
    return this.values[at.reduce((index, i, axis) => index * this.shape[axis] + i, 0)];
  }

  get dtype(): 'int32' | 'float32' {
    return this.values instanceof Int32Array ? 'int32' : 'float32';
  }

  tensor(): tf.Tensor {
    return tf.tensor(this.values, this.shape, this.dtype);
  }
}

export interface Expectation {
  readonly name: string;
  readonly shape: number[];
  expected(...at: number[]): number;
}

export interface Case extends Expectation {
  readonly inputs: readonly Operand[];
  compute(...inputs: tf.Tensor[]): tf.Tensor;
}

/** Checks a result, and disposes of it while its values are still on their way. */
export async function verify(
  result: tf.Tensor,
  { name, shape, expected }: Expectation,
  dice: Dice,
): Promise<void> {
  const points = [shape.map(() => 0), shape.map((side) => side - 1)];
  while (points.length < CHECKED_ELEMENTS) points.push(shape.map((side) => dice.int(0, side - 1)));
  const isLarge = result.size > MAX_READ;
  const read = isLarge ? tf.gatherND(result, points) : result;
  const reading = dice.chance(0.25) ? read.dataSync() : read.data();
  tf.dispose([result, read]);
  const values = await reading;
  assert.deepEqual(result.shape, shape, `${name} has the shape [${result.shape}], not [${shape}]`);
  points.forEach((at, point) => {
    const found = values[isLarge ? point : at.reduce((index, i, axis) => index * shape[axis] + i, 0)];
    const wanted = expected(...at);
    const isRight = Math.abs(found - wanted) <= TOLERANCE * Math.max(1, Math.abs(wanted));
    assert(isRight, `${name} of shape [${shape}] is ${found} at [${at}], not ${wanted}`);
  });
}

/** Runs a case, by its own ops unless `compute` is given, and checks it. */
export function attempt(drawn: Case, dice: Dice, compute = drawn.compute): Promise<void> {
  const result = tf.tidy(() => compute(...drawn.inputs.map((input) => input.tensor())));
  return verify(result, drawn, dice);
}
