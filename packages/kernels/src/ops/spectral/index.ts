import type { Kernel } from '../../kernel';

export const spectralKernels: Kernel[] = [];
