import { slot, taking } from '../../definition/slots';
import { fromValues, stringBytes } from '../../tensor/make';
import type { Tensor } from '../../tensor/tensor';
import { imag, real } from '../complex';
import { run } from '../lowering';
import { binaryOp, type BinaryOp, truth, unaryOp, type UnaryOp } from './factories';
import { logicalAnd, logicalNot, logicalOr } from './logical';

const ordered = taking('float32', 'int32', 'bool', 'string');

function compareBytes(a: Uint8Array, b: Uint8Array): number {
  const common = Math.min(a.length, b.length);
  for (let i = 0; i < common; i++) if (a[i] !== b[i]) return a[i] - b[i];
  return a.length - b.length;
}

/** Compares the places that the strings have when those of both operands are sorted together. */
function compareStrings(a: Tensor, b: Tensor, kernel: string): Tensor {
  const texts = stringBytes(a).concat(stringBytes(b));
  const order = [...texts.keys()].sort((i, j) => compareBytes(texts[i], texts[j]));
  const places = new Int32Array(texts.length);
  for (let i = 1; i < order.length; i++) {
    const differs = compareBytes(texts[order[i - 1]], texts[order[i]]) !== 0;
    places[order[i]] = places[order[i - 1]] + Number(differs);
  }
  return run(kernel, {
    a: fromValues(places.subarray(0, a.size), a.shape, 'int32'),
    b: fromValues(places.subarray(a.size), b.shape, 'int32'),
  });
}

/**
 * Whether `a == b`, with broadcasting.
 * @example equal([1, 2], 2).print(); // [false, true]
 */
export const equal: BinaryOp = binaryOp('equal', {
  takes: slot.any,
  gives: truth,
  gradient: null,
  string: compareStrings,
  complex: (a, b) => logicalAnd(equal(real(a), real(b)), equal(imag(a), imag(b))),
});

/**
 * Whether `a != b`, with broadcasting.
 * @example notEqual([1, 2], 2).print(); // [true, false]
 */
export const notEqual: BinaryOp = binaryOp('notEqual', {
  takes: slot.any,
  gives: truth,
  gradient: null,
  string: compareStrings,
  complex: (a, b) => logicalNot(equal(a, b)),
});

/**
 * Whether `a < b`, with broadcasting. Strings are ordered by their code points.
 * @example less([1, 2], 2).print(); // [true, false]
 */
export const less: BinaryOp = binaryOp('less', {
  takes: ordered,
  gives: truth,
  gradient: null,
  string: compareStrings,
});

/**
 * Whether `a <= b`, with broadcasting. Strings are ordered by their code points.
 * @example lessEqual([2, 3], 2).print(); // [true, false]
 */
export const lessEqual: BinaryOp = binaryOp('lessEqual', {
  takes: ordered,
  gives: truth,
  gradient: null,
  string: compareStrings,
});

/**
 * Whether `a > b`, with broadcasting. Strings are ordered by their code points.
 * @example greater([2, 3], 2).print(); // [false, true]
 */
export const greater: BinaryOp = binaryOp('greater', {
  takes: ordered,
  gives: truth,
  gradient: null,
  string: compareStrings,
});

/**
 * Whether `a >= b`, with broadcasting. Strings are ordered by their code points.
 * @example greaterEqual([1, 2], 2).print(); // [false, true]
 */
export const greaterEqual: BinaryOp = binaryOp('greaterEqual', {
  takes: ordered,
  gives: truth,
  gradient: null,
  string: compareStrings,
});

/**
 * Whether each element is NaN, or has a part that is.
 * @example isNaN([1, NaN]).print(); // [false, true]
 */
export const isNaN: UnaryOp = unaryOp('isNaN', {
  kernel: 'IsNan',
  gives: truth,
  gradient: null,
  complex: (z) => logicalOr(isNaN(real(z)), isNaN(imag(z))),
});

/**
 * Whether each element is an infinity, or has a part that is.
 * @example isInf([1, -Infinity]).print(); // [false, true]
 */
export const isInf: UnaryOp = unaryOp('isInf', {
  gives: truth,
  gradient: null,
  complex: (z) => logicalOr(isInf(real(z)), isInf(imag(z))),
});

/**
 * Whether each element is free of NaN and infinities.
 * @example isFinite([1, NaN]).print(); // [true, false]
 */
export const isFinite: UnaryOp = unaryOp('isFinite', {
  gives: truth,
  gradient: null,
  complex: (z) => logicalAnd(isFinite(real(z)), isFinite(imag(z))),
});
