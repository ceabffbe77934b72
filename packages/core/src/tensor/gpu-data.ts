// Tensors to and from the app's own GPU objects. Those are typed loosely, so that these types need no DOM library.
import type { Tensor } from './tensor';

/** A GPUBuffer of the backend's device, with 32-bit values in row-major order. */
export interface WebGPUData {
  readonly buffer: object;
  /** Whether the tensor uses the buffer itself, which the app must then keep unchanged and later destroy. */
  readonly zeroCopy?: boolean;
}

/** A float texture of the backend's context, whose texels hold the values in row-major order. */
export interface WebGLData {
  readonly texture: object;
  readonly height: number;
  readonly width: number;
  /** The channels of a texel that hold values, in their order: `'RGBA'` unless given. */
  readonly channels?: string;
}

export type GPUInput = WebGPUData | WebGLData;

export interface DataToGPUOptions {
  /** On WebGL, the height and width of the texture. */
  readonly customTexShape?: readonly [height: number, width: number];
}

export interface GPUResource<Buffer = object, Texture = object> {
  /** On WebGPU, a GPUBuffer. */
  buffer?: Buffer;
  /** On WebGL, an RGBA texture with four values in each texel. */
  texture?: Texture;
  texShape?: [height: number, width: number];
}

export interface GPUData<Buffer = object, Texture = object> extends GPUResource<Buffer, Texture> {
  /** Owns the buffer or the texture. Dispose it when that is no longer needed. */
  tensorRef: Tensor;
}

export function isGPUInput(value: unknown): value is GPUInput {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return false;
  return 'buffer' in value || 'texture' in value;
}
