// The exports of TensorFlow.js's CPU and wasm backends. Both mean our CPU backend.
import { configureCpu } from '@isotensor/backend-cpu';
import type { KernelBackend } from '@isotensor/tfjs-core';
import { type BackendClass, backendClass } from './backend-class';

/** `new` gives our CPU backend. */
export const MathBackendCPU: BackendClass = backendClass('cpu');
export type MathBackendCPU = KernelBackend;

/** `new` gives our CPU backend. */
export const BackendWasm: BackendClass = backendClass('cpu');
export type BackendWasm = KernelBackend;

/** Has no effect: our kernels are made at run time, and there is no file to find. */
export function setWasmPath(_path: string, _usePlatformFetch?: boolean): void {}

/** Has no effect: our kernels are made at run time, and there is no file to find. */
export function setWasmPaths(
  _prefixOrFileMap: string | Partial<Record<string, string>>,
  _usePlatformFetch?: boolean,
): void {}

/** Sets how many threads share an op on the CPU. Less than one leaves the choice to the backend. */
export function setThreadsCount(numThreads: number): void {
  if (numThreads >= 1) configureCpu({ threads: Math.floor(numThreads) });
}

/** How many threads share an op on the CPU. */
export function getThreadsCount(): number {
  return configureCpu().threads;
}
