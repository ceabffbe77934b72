import type { Kernel } from '../../kernel';
import { arithmetic } from './arithmetic';

export const elementwiseKernels: Kernel[] = [...arithmetic];
