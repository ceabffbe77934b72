import type { Kernel } from '../../kernel';
import { attentionKernel } from './attention';
import { matMulKernels } from './matmul';

export const linalgKernels: Kernel[] = [attentionKernel, ...matMulKernels];
