import type { Kernel } from '../../kernel';

export const indexingKernels: Kernel[] = [];
