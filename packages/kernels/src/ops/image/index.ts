import type { Kernel } from '../../kernel';

export const imageKernels: Kernel[] = [];
