import type { Spec } from '../../authoring';
import { activationSpecs } from './activations';
import { arithmeticSpecs } from './arithmetic';
import { chainSpecs } from './chains';
import { complexSpecs } from './complex';
import { elementarySpecs } from './elementary';
import { logicalSpecs } from './logical';

export const elementwiseSpecs: Spec[] = [
  ...activationSpecs,
  ...arithmeticSpecs,
  ...chainSpecs,
  ...complexSpecs,
  ...elementarySpecs,
  ...logicalSpecs,
];
