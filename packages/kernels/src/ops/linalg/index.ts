import type { Kernel } from '../../kernel';

export const linalgKernels: Kernel[] = [];
