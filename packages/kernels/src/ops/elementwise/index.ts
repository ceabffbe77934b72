import type { Kernel } from '../../kernel';
import { activations } from './activations';
import { arithmetic } from './arithmetic';
import { chainKernel } from './chain';
import { division } from './division';
import { elementary } from './elementary';
import { logical } from './logical';

export const elementwiseKernels: Kernel[] = [
  ...activations,
  ...arithmetic,
  chainKernel,
  ...division,
  ...elementary,
  ...logical,
];
