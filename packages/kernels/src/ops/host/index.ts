import type { Kernel } from '../../kernel';
import { raggedKernels } from './ragged';
import { sparseKernels } from './sparse';
import { stringKernels } from './strings';

export const hostKernels: Kernel[] = [...raggedKernels, ...sparseKernels, ...stringKernels];
