import type { Kernel } from '../../kernel';
import { gatherKernels } from './gather';
import { scatterKernels } from './scatter';
import { searchSortedKernel } from './search';
import { sortKernels } from './sort';
import { uniqueKernel } from './unique';

export const indexingKernels: Kernel[] = [
  ...gatherKernels,
  ...scatterKernels,
  searchSortedKernel,
  ...sortKernels,
  uniqueKernel,
];
