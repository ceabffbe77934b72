// The ops whose arguments apps spell loosely.
import * as core from '@isotensor/core';
import { axis, corner, flag, ints, loose, looseChained, values, valuesOfDtypeAt } from './loose-arguments';

const reduction = [null, ints, flag];

export const all: typeof core.all = looseChained(core.all, ...reduction);
export const any: typeof core.any = looseChained(core.any, ...reduction);
export const argMax: typeof core.argMax = looseChained(core.argMax, null, axis);
export const argMin: typeof core.argMin = looseChained(core.argMin, null, axis);
export const concat: typeof core.concat = looseChained(core.concat, null, axis);
export const expandDims: typeof core.expandDims = looseChained(core.expandDims, null, axis);
export const fill: typeof core.fill = loose(core.fill, ints);
export const gather: typeof core.gather = looseChained(core.gather, null, null, axis);
export const matMul: typeof core.matMul = looseChained(core.matMul, null, null, flag, flag);
export const max: typeof core.max = looseChained(core.max, ...reduction);
export const mean: typeof core.mean = looseChained(core.mean, ...reduction);
export const min: typeof core.min = looseChained(core.min, ...reduction);
export const ones: typeof core.ones = loose(core.ones, ints);
export const prod: typeof core.prod = looseChained(core.prod, ...reduction);
export const reshape: typeof core.reshape = looseChained(core.reshape, null, ints);
export const scalar: typeof core.scalar = loose(core.scalar, valuesOfDtypeAt(1));
export const slice: typeof core.slice = looseChained(core.slice, null, corner, ints);
export const split: typeof core.split = looseChained(core.split, null, ints, axis);
export const stack: typeof core.stack = looseChained(core.stack, null, axis);
export const sum: typeof core.sum = looseChained(core.sum, ...reduction);
export const tensor: typeof core.tensor = loose(core.tensor, values, ints);
export const tensor1d: typeof core.tensor1d = loose(core.tensor1d, valuesOfDtypeAt(1));
export const tensor2d: typeof core.tensor2d = loose(core.tensor2d, values, ints);
export const tensor3d: typeof core.tensor3d = loose(core.tensor3d, values, ints);
export const tensor4d: typeof core.tensor4d = loose(core.tensor4d, values, ints);
export const tensor5d: typeof core.tensor5d = loose(core.tensor5d, values, ints);
export const tensor6d: typeof core.tensor6d = loose(core.tensor6d, values, ints);
export const tile: typeof core.tile = looseChained(core.tile, null, ints);
export const topk: typeof core.topk = looseChained(core.topk, null, null, flag);
export const unstack: typeof core.unstack = looseChained(core.unstack, null, axis);
export const zeros: typeof core.zeros = loose(core.zeros, ints);
