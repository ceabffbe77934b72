import { registerBackend } from '@isotensor/core';
import { registerKernels } from '@isotensor/kernels';
import { start } from './start';

export { getWebGpuDevice } from './get-device';
export { configureWebGpu } from './options';
export type { WebGpuOptions } from './options';

if (registerBackend('webgpu', start, 3)) registerKernels('webgpu');
