import type { Kernel } from '../../kernel';
import { convolutionKernels } from './convolution-kernels';
import { poolingKernels } from './pooling';

export const nnKernels: Kernel[] = [...convolutionKernels, ...poolingKernels];
