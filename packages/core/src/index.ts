export { env } from './helpers/flags';
export type { Environment } from './helpers/flags';
export { nextFrame } from './helpers/next-frame';
export { precompile } from './helpers/precompile';
export { print } from './helpers/print';
export * as test_util from './helpers/assertions';
export * as util from './helpers/util-namespace';

export { dispose, keep, memory, tidy } from './engine/memory';
export type { MemoryInfo, TensorContainer } from './engine/memory';
export { tidyAsync } from './engine/async-scope';
export type { AsyncScope } from './engine/async-scope';
export { debugInfo, disableDebugMode, enableDebugMode } from './inspect/debug-mode';
export type { CallSite, DebugInfo } from './inspect/debug-mode';
export { profile, time } from './inspect/profile';
export type { KernelInfo, ProfileInfo, TimingInfo } from './inspect/profile';
export { engine } from './engine/engine';
export type { Engine } from './engine/engine';
export { KernelBackend } from './engine/backend-interface';
export type { Arithmetic, Backend, DataId } from './engine/backend-interface';
export {
  backend,
  findBackend,
  findBackendFactory,
  getBackend,
  ready,
  registerBackend,
  removeBackend,
  setBackend,
} from './engine/backend-registry';
export { getKernel, getKernelsForBackend, registerKernel, unregisterKernel } from './engine/kernel-registry';
export type {
  KernelArgs,
  KernelConfig,
  KernelFunc,
  NamedAttrs,
  NamedAttrs as NamedAttrMap,
  NamedTensors,
} from './engine/kernel-registry';

export { attr } from './definition/attr';
export type { Attr } from './definition/attr';
export { defineOp } from './definition/define-op';
export type { OpDefinition } from './definition/define-op';
export type { OpConfig, Slot } from './definition/types';

export { customGrad } from './autodiff/custom-grad';
export type { GradSaveFunc } from './autodiff/custom-grad';
export { grad, grads, valueAndGrad, valueAndGrads, variableGrads } from './autodiff/grad';
export { getGradient, registerGradient, unregisterGradient } from './autodiff/gradient-registry';
export type { GradConfig, GradFunc } from './autodiff/gradient-registry';

export * from './ops';

export * as train from './train/namespace';
export { Optimizer } from './train/optimizer';
export type { NamedTensor, OptimizerConfig, VariableGradients } from './train/optimizer';
export {
  AdadeltaOptimizer,
  AdagradOptimizer,
  AdamaxOptimizer,
  AdamOptimizer,
  RMSPropOptimizer,
} from './train/adaptive';
export { MomentumOptimizer, SGDOptimizer } from './train/descent';

import './chained/methods';

export { Tensor } from './tensor/tensor';
export type {
  NamedTensorMap,
  Scalar,
  Tensor1D,
  Tensor2D,
  Tensor3D,
  Tensor4D,
  Tensor5D,
  Tensor6D,
  TensorInfo,
  TensorSpec,
} from './tensor/tensor';
export { disposeVariables, Variable } from './tensor/variable';
export { buffer, TensorBuffer } from './tensor/buffer';
export { sumOutType, upcastType } from './tensor/dtype';
export type { DataType, DataTypeMap, NumericDataType, TypedArray } from './tensor/dtype';
export type {
  DataToGPUOptions,
  GPUData,
  GPUInput,
  GPUResource,
  WebGLData,
  WebGPUData,
} from './tensor/gpu-data';
export { Rank } from './tensor/rank';
export type { RecursiveArray, ScalarLike, ShapeMap, TensorLike } from './tensor/rank';
export type { TensorInput } from './tensor/make';

export * as browser from './browser';
export type { DrawOptions } from './browser/to-pixels';
export type { PixelData } from './browser/from-pixels';
