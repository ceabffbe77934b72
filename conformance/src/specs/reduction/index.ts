import type { Spec } from '../../authoring';
import { normalizationSpecs } from './normalization';
import { reduceSpecs } from './reduce';
import { scanSpecs } from './scan';
import { softmaxSpecs } from './softmax';
import { statisticsSpecs } from './statistics';

export const reductionSpecs: Spec[] = [
  ...reduceSpecs,
  ...scanSpecs,
  ...softmaxSpecs,
  ...statisticsSpecs,
  ...normalizationSpecs,
];
