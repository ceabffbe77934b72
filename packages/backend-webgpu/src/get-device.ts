import { activeBackend, fail } from '@isotensor/core/backend';
import { InteropBackend } from './interop';

/**
 * The GPUDevice of the WebGPU backend, which must be the active one. Its buffers can become tensors, and the reverse.
 * @example
 * await setBackend('webgpu');
 * const device = getWebGpuDevice<GPUDevice>();
 */
export function getWebGpuDevice<Device = object>(): Device {
  const backend = activeBackend();
  if (!(backend instanceof InteropBackend)) fail("getWebGpuDevice: await setBackend('webgpu') first");
  return backend.direct().device as Device;
}
