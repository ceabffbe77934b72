import type { Kernel } from '../../kernel';

export const movementKernels: Kernel[] = [];
