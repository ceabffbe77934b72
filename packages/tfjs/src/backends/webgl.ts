// The exports of TensorFlow.js's WebGL backend by which an app gives it a context.
import type { KernelBackend, MemoryInfo, TimingInfo } from '@isotensor/tfjs-core';
import { type BackendClass, backendClass } from './backend-class';
import { settings } from './settings';

interface Canvas {
  getContext(kind: 'webgl2'): unknown;
}

let given: object | undefined;

/** Gives the WebGL backend the app's own context, before it starts. One of WebGL 1 is ignored. */
export function setWebGLContext(webGLVersion: number, gl: object): void {
  if (webGLVersion !== 2 || gl === given) return;
  settings.configureWebGl({ context: gl });
  given = gl;
}

/** Carries a WebGL 2 context to `MathBackendWebGL`. */
export class GPGPUContext {
  constructor(readonly gl: object | undefined = given) {}
}

/** `new` gives our WebGL backend, on the context or the canvas if there is one. */
export const MathBackendWebGL: BackendClass<[gpuResource?: GPGPUContext | Canvas]> = backendClass(
  'webgl',
  (resource) => {
    const gl = resource && ('gl' in resource ? resource.gl : resource.getContext('webgl2'));
    if (gl) setWebGLContext(2, gl);
  },
);
export type MathBackendWebGL = KernelBackend;

/** Has no effect: we always compute in 32 bits. */
export function forceHalfFloat(): void {}

export const webgl = { forceHalfFloat };

export interface WebGLMemoryInfo extends MemoryInfo {
  numBytesInGPU: number;
  numBytesInGPUAllocated: number;
  numBytesInGPUFree: number;
  unreliable: boolean;
}

export interface WebGLTimingInfo extends TimingInfo {
  uploadWaitMs: number;
  downloadWaitMs: number;
}
