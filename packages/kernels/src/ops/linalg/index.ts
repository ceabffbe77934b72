import type { Kernel } from '../../kernel';
import { matMulKernels } from './matmul';

export const linalgKernels: Kernel[] = [...matMulKernels];
