import type { Kernel } from '../../kernel';

export const nnKernels: Kernel[] = [];
