import type { Kernel } from '../../kernel';
import { resizeKernels } from './resize';

export const imageKernels: Kernel[] = [...resizeKernels];
