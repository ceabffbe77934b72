import { serveCarriedEngines } from './runtime/carried-engines';

serveCarriedEngines();

// prettier-ignore
export {
  AdadeltaOptimizer, AdagradOptimizer, AdamaxOptimizer, AdamOptimizer, MomentumOptimizer,
  RMSPropOptimizer, SGDOptimizer, train,
  Rank, Reduction, sumOutType, Tensor, TensorBuffer, upcastType, Variable,
  customGrad, grad, grads, unregisterGradient, valueAndGrad, valueAndGrads, variableGrads,
  browser, dispose, disposeVariables, keep, math, nextFrame, profile, ready, time,
} from '@isotensor/core';
// prettier-ignore
export type {
  DataId, DataToGPUOptions, DataToGPUOptions as DataToGPUWebGLOption, DataType, DataTypeMap, GPUData,
  GradSaveFunc, NamedTensorMap, NumericDataType, PixelData, RecursiveArray, Scalar, ScalarLike, ShapeMap,
  Tensor1D, Tensor2D, Tensor3D, Tensor4D, Tensor5D, TensorLike, TimingInfo, TypedArray, WebGLData, WebGPUData,
} from '@isotensor/core';

export * from './ops';
export { Optimizer, OptimizerConstructors } from './optimizers';
export type * from './model-types';
export type {
  BackendValues,
  DataTypeFor,
  DataValues,
  TensorContainer,
  TensorContainerArray,
  TensorContainerObject,
  TensorInfo,
} from './types';

export type * from './kernels/attrs';
export { getGradient, registerGradient } from './kernels/gradient-registry';
export type { GradConfig, GradFunc } from './kernels/gradient-registry';
export type * from './kernels/inputs';
export {
  copyRegisteredKernels,
  getKernel,
  getKernelsForBackend,
  registerKernel,
  unregisterKernel,
} from './kernels/kernel-registry';
export type {
  Attribute,
  KernelConfig,
  KernelDisposeFunc,
  KernelFunc,
  KernelSetupFunc,
  NamedAttrMap,
  NamedTensorInfoMap,
} from './kernels/kernel-registry';
export * from './kernels/names';

export {
  backend,
  findBackend,
  findBackendFactory,
  getBackend,
  registerBackend,
  removeBackend,
  setBackend,
} from './runtime/backends';
export { engine } from './runtime/engine';
export type { ForwardFunc } from './runtime/engine';
export { ENV, env, Environment } from './runtime/environment';
export { DataStorage, KernelBackend } from './runtime/kernel-backend';
export type { BackendTimingInfo, DataMover } from './runtime/kernel-backend';
export { memory, tidy } from './runtime/memory';
export type { MemoryInfo } from './runtime/memory';
export type { Platform } from './runtime/platform';
export * from './runtime/switches';

export * as broadcast_util from './geometry/broadcast';
export * as gather_util from './geometry/gather';
export * as scatter_util from './geometry/scatter';
export * as slice_util from './geometry/slices';
export * as backend_util from './helpers/backend-namespace';
export * as device_util from './helpers/device';
export * as kernel_impls from './helpers/kernel-impls';
export * as tensor_util from './helpers/tensor-namespace';
export * as test_util from './helpers/test-namespace';
export * as util from './helpers/util-namespace';
export * as io from './io';
export * as serialization from './serialization';
