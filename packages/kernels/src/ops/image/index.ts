import type { Kernel } from '../../kernel';
import { resizeKernels } from './resize';
import { sampleKernel } from './sample';
import { suppressionKernels } from './suppression';

export const imageKernels: Kernel[] = [...resizeKernels, sampleKernel, ...suppressionKernels];
