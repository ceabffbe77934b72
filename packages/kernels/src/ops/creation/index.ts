import type { Kernel } from '../../kernel';
import { fillKernel } from './fill';
import { sequenceKernels } from './sequences';

export const creationKernels: Kernel[] = [fillKernel, ...sequenceKernels];
