import type { Kernel } from '../../kernel';

export const reductionKernels: Kernel[] = [];
