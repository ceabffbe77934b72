import type { Kernel } from '../../kernel';
import { argExtremeKernels } from './arg-extreme';
import { normalizationKernels } from './normalization';
import { reduceKernels } from './reduce';
import { reduceChainKernel } from './reduce-chain';
import { scanKernels } from './scan';
import { softmaxKernels } from './softmax';

export const reductionKernels: Kernel[] = [
  ...argExtremeKernels,
  ...normalizationKernels,
  ...reduceKernels,
  reduceChainKernel,
  ...scanKernels,
  ...softmaxKernels,
];
