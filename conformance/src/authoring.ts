// All that a file of specs imports.
export type { Arithmetic } from '@isotensor/core';
export { anyZero, dotProduct, exact, normwise, pairwise, spacing, ulp, ulpOf } from './accuracy';
export type { Accuracy, Edges } from './accuracy';
export { binary, unary } from './elementwise-spec';
export type { Contents } from './generate/contents';
export type { Draw } from './generate/draw';
export { array, build, buildComplex, filled, ofPlanes, ofStrings, planewise, zip } from './reference/build';
export { cx } from './reference/complex';
export type { Complex } from './reference/complex';
export { sigmoid, softplus } from './reference/logistic';
export { ALL_DTYPES, NdArray, NUMERIC_DTYPES } from './reference/nd-array';
export type { DType } from './reference/nd-array';
export * from './reference/shape';
export { buildSums, lanesOf, reduce, scatterSums, sumAlong } from './reference/sums';
export { spec } from './spec';
export type { Spec } from './spec';
