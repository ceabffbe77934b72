// `@isotensor/core/internal`: the definitions that the built-in kernels are typed by, and the geometry that
// they share with them. It is for our own packages of the same version alone, and may change in any release.
import './ops';

export { getOpDefinitions } from './definition/op-registry';
export { withBackend } from './engine/backend-registry';
export { applyOp, decomposingKernels } from './engine/dispatch';
export { checkFit } from './engine/installation';
export { kernelRevision } from './engine/kernel-registry';
export { prepareKernel } from './engine/prepare-kernel';
export type { PreparableKernel } from './engine/prepare-kernel';
export { activeTracer, settle, untraced, withTracer } from './engine/tracing';
export type { HostEffect, Tracer } from './engine/tracing';
export { CachedTensor } from './tensor/cached-tensor';
export { checkShape } from './tensor/shape';
export { storageOf } from './tensor/tensor';
export { variables } from './tensor/variable';

export { Cast } from './ops/cast';
export { checkAmount, MAX_HOST_NUMBERS, MAX_OPERANDS, MAX_STRINGS } from './ops/limits';
export { inferOp } from './ops/lowering';
export * from './ops/creation/for-kernels';
export * from './ops/elementwise/for-kernels';
export * from './ops/fusion';
export * from './ops/host/for-kernels';
export * from './ops/image/for-kernels';
export * from './ops/indexing/for-kernels';
export * from './ops/linalg/for-kernels';
export * from './ops/movement/for-kernels';
export * from './ops/nn/for-kernels';
export * from './ops/random/for-kernels';
export * from './ops/reduction/for-kernels';
export * from './ops/spectral/for-kernels';
export { isStandIn, repeatableKernels } from './replay/rehearsal';
export { isConstant, Replayer } from './replay/replayer';
export { Check, Written } from './replay/plan';
export type { Plan, PlannedStep, Recording } from './replay/plan';
export type { Blocks, LaunchList, PooledRecording, Stage } from './replay/pooled-recording';
export type { Recorder, Script } from './replay/script';

// What the drop-in for TensorFlow.js builds its engine on.
export { differentiate } from './autodiff/grad';
export { recording } from './autodiff/tape';
export { registrations } from './engine/backend-registry';
export { publicOp } from './engine/public-op';
export { scoped, tensorsIn } from './engine/scope';
export { afterReading } from './ops/after-reading';
export { DATA_TYPES } from './tensor/dtype';
export { inferDataType, inferShape, nest } from './tensor/host-data';
export { toTensor } from './tensor/make';
export { isHeld, newestStorage, Storage } from './tensor/storage';
