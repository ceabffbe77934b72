import type { Kernel } from '../../kernel';

export const randomKernels: Kernel[] = [];
