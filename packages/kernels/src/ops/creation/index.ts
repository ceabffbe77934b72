import type { Kernel } from '../../kernel';
import { fillKernel } from './fill';

export const creationKernels: Kernel[] = [fillKernel];
