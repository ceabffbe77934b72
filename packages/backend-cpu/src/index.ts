import { registerBackend } from '@isotensor/core';
import { registerKernels } from '@isotensor/kernels';
import { CpuBackend } from './backend';

export { configureCpu } from './options';
export type { CpuOptions, CpuTier } from './options';

if (registerBackend('cpu', () => new CpuBackend(), 1)) registerKernels('cpu');
