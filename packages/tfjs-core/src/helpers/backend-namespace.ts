// The `backend_util` namespace.
import type { Tensor, Tensor3D, Tensor4D } from '@isotensor/core';
import type { Conv2DInfo } from '../geometry/windows';
import type { Activation } from '../types';
import { decodeString, encodeString } from './values';

export { upcastType } from '@isotensor/core';
export type { PixelData, TimingInfo, TypedArray } from '@isotensor/core';
export * from '../geometry/axes';
export * from '../geometry/broadcast';
export * from '../geometry/einsum';
export * from '../geometry/gather';
export * from '../geometry/pieces';
export * from '../geometry/ragged';
export * from '../geometry/scatter';
export * as segment_util from '../geometry/segments';
export * as slice_util from '../geometry/slices';
export * from '../geometry/windows';
export * from '../runtime/log';
export type { MemoryInfo } from '../runtime/memory';
export type { Activation, BackendValues, ExplicitPadding } from '../types';
export * from './activations';
export * from './complex-arrays';

interface Epilogue {
  bias?: Tensor;
  activation?: Activation;
  preluActivationWeights?: Tensor;
  leakyreluAlpha?: number;
}

export type FusedConv2DConfig = Epilogue & { input: Tensor4D; filter: Tensor4D; convInfo: Conv2DInfo };
export type FusedBatchMatMulConfig = Epilogue &
  Record<'a' | 'b', Tensor3D> &
  Record<`transpose${'A' | 'B'}`, boolean>;

export function fromUint8ToStringArray(strings: Uint8Array[]): string[] {
  return strings.map((bytes) => decodeString(bytes));
}

export function fromStringArrayToUint8(strings: string[]): Uint8Array[] {
  return strings.map((text) => encodeString(text));
}
