export { elementwise } from './elementwise';
export type { Elementwise, ElementwiseBody } from './elementwise';
export { param } from './param';
export type { Param } from './param';
export { portable } from './portable';
export type { Portable } from './portable';
export type { Input, Position } from './signature';
export { broadcast, merged, permuted, restrided, sliced, viewOf } from './view';
export type { View } from './view';
