import type { Kernel } from '../../kernel';

export const hostKernels: Kernel[] = [];
