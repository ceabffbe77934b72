import { inferShape } from '../tensor/host-data';
import type { TensorLike } from '../tensor/rank';
import { sameShape } from '../tensor/shape';

function elementsOf(values: unknown): unknown[] {
  const isList = Array.isArray(values) || ArrayBuffer.isView(values);
  return isList ? Array.from(values as unknown[]).flatMap(elementsOf) : [values];
}

function isClose(actual: unknown, expected: unknown, epsilon: number): boolean {
  if (Object.is(actual, expected)) return true;
  if (typeof actual === 'string' || typeof expected === 'string') return false;
  return Math.abs(Number(actual) - Number(expected)) <= epsilon;
}

/**
 * Throws unless the values are within `epsilon` of each other. NaN matches only NaN, and an infinity only
 * itself. Two plain arrays must also be nested alike.
 * @example test_util.expectArraysClose(await tensor([0.1, 2]).data(), [0.1, 2]);
 */
export function expectArraysClose(actual: TensorLike, expected: TensorLike, epsilon = 1e-3): void {
  const [found, wanted] = [actual, expected].map(elementsOf);
  const [foundShape, wantedShape] =
    Array.isArray(actual) && Array.isArray(expected)
      ? [actual, expected].map((values) => inferShape(values, 'float32'))
      : [[found.length], [wanted.length]];
  if (found.length !== wanted.length || !sameShape(foundShape, wantedShape)) {
    throw new Error(`Expected values of shape [${wantedShape}], but found [${foundShape}].`);
  }
  const i = wanted.findIndex((value, at) => !isClose(found[at], value, epsilon));
  if (i >= 0) throw new Error(`Expected ${wanted[i]} ± ${epsilon} at ${i}, but found ${found[i]}.`);
}
