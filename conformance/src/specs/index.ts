import type { Spec } from '../spec';
import { compiledSpecs } from './compiled';
import { creationSpecs } from './creation';
import { elementwiseSpecs } from './elementwise';
import { hostSpecs } from './host';
import { imageSpecs } from './image';
import { indexingSpecs } from './indexing';
import { linalgSpecs } from './linalg';
import { lossesSpecs } from './losses';
import { movementSpecs } from './movement';
import { nnSpecs } from './nn';
import { randomSpecs } from './random';
import { reductionSpecs } from './reduction';
import { spectralSpecs } from './spectral';

export const specs: readonly Spec[] = [
  ...compiledSpecs,
  ...creationSpecs,
  ...elementwiseSpecs,
  ...hostSpecs,
  ...imageSpecs,
  ...indexingSpecs,
  ...linalgSpecs,
  ...lossesSpecs,
  ...movementSpecs,
  ...nnSpecs,
  ...randomSpecs,
  ...reductionSpecs,
  ...spectralSpecs,
];
