import type { Kernel } from '../../kernel';
import { activations } from './activations';
import { arithmetic } from './arithmetic';
import { division } from './division';
import { elementary } from './elementary';
import { logical } from './logical';

export const elementwiseKernels: Kernel[] = [
  ...activations,
  ...arithmetic,
  ...division,
  ...elementary,
  ...logical,
];
