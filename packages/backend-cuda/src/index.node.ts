import { registerBackend } from '@isotensor/core';
import { registerKernels } from '@isotensor/kernels';
import { CudaBackend } from './backend';

export { configureCuda } from './options';
export type { CudaOptions } from './options';

if (registerBackend('cuda', () => new CudaBackend(process.env), 4)) registerKernels('cuda');
