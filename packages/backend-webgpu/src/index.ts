import { registerBackend } from '@isotensor/core';
import { registerCommonKernels } from '@isotensor/kernels/gpu';
import { start } from './start';

export { getWebGpuDevice } from './get-device';
export { configureWebGpu } from './options';
export type { WebGpuOptions } from './options';

if (registerBackend('webgpu', start, 3)) registerCommonKernels('webgpu');
