import type { Kernel } from '../../kernel';
import { distributionKernels } from './distributions';
import { multinomialKernel } from './multinomial';

export const randomKernels: Kernel[] = [...distributionKernels, multinomialKernel];
