import type { Spec } from '../../authoring';
import { convolutionSpecs } from './convolution';
import { convolutionKernelSpecs } from './convolution-kernels';
import { poolingSpecs } from './pooling';
import { sequenceSpecs } from './sequences';

export const nnSpecs: Spec[] = [
  ...convolutionSpecs,
  ...convolutionKernelSpecs,
  ...poolingSpecs,
  ...sequenceSpecs,
];
