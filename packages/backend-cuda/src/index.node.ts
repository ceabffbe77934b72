import { registerBackend } from '@isotensor/core';
import { registerCommonKernels } from '@isotensor/kernels/gpu';
import { CudaBackend } from './backend';

export { configureCuda } from './options';
export type { CudaOptions } from './options';

if (registerBackend('cuda', () => new CudaBackend(process.env), 4)) registerCommonKernels('cuda');
