// Every deep import, such as `dist/ops/ops_for_converter` or `dist/io/types`, leads here: to the public names,
// and to the members of the namespaces. Gradients and chained methods are there from the start, so an import
// of `dist/register_all_gradients` or of `dist/public/chained_ops/…` has nothing more to do.
export * from './helpers/arguments';
export * from './helpers/backend-namespace';
export * from './helpers/device';
export * from './helpers/kernel-impls';
export * from './helpers/tensor-namespace';
export * from './helpers/test-namespace';
export * from './helpers/util-namespace';
export * from './index';
export * from './io';
export * from './io/io-utils';
export * from './serialization';
export type * from './types';
// Where a namespace has the name of an op, the op is meant.
export { log, sum, tanh } from './ops';

export type { DrawOptions, NamedTensor } from '@isotensor/core';
export type { NamedGradientMap } from './kernels/gradient-registry';
export { Engine, ENGINE } from './runtime/engine';
export type { Flags } from './runtime/environment';
export { version_core as version } from './runtime/switches';
