import { slot } from '../../definition/slots';
import { countingBools } from '../data-types';
import { type UnaryOp, unaryOp } from './factories';

/**
 * Each element rounded down.
 * @example floor([1.5, -1.5]).print(); // [1, -2]
 */
export const floor: UnaryOp = unaryOp('floor', {
  takes: slot.float,
  gradient: null,
});

/**
 * Each element rounded up.
 * @example ceil([1.5, -1.5]).print(); // [2, -1]
 */
export const ceil: UnaryOp = unaryOp('ceil', {
  takes: slot.float,
  gradient: null,
});

/**
 * Each element rounded to the nearest whole number. A half goes to the even one.
 * @example round([0.5, 1.5, 1.7]).print(); // [0, 2, 2]
 */
export const round: UnaryOp = unaryOp('round', {
  gives: countingBools,
  gradient: null,
});
