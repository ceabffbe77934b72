import { registerKernel } from '@isotensor/core';
import { decomposed } from '@isotensor/core/backend';
import { decomposingKernels, getOpDefinitions, repeatableKernels } from '@isotensor/core/internal';
import type { Kernel } from './kernel';
import { castKernel } from './ops/cast';
import { creationKernels } from './ops/creation';
import { elementwiseKernels } from './ops/elementwise';
import { hostKernels } from './ops/host';
import { imageKernels } from './ops/image';
import { indexingKernels } from './ops/indexing';
import { linalgKernels } from './ops/linalg';
import { movementKernels } from './ops/movement';
import { nnKernels } from './ops/nn';
import { randomKernels } from './ops/random';
import { reductionKernels } from './ops/reduction';
import { spectralKernels } from './ops/spectral';

const written: Kernel[] = [
  castKernel,
  ...creationKernels,
  ...elementwiseKernels,
  ...hostKernels,
  ...imageKernels,
  ...indexingKernels,
  ...linalgKernels,
  ...movementKernels,
  ...nnKernels,
  ...randomKernels,
  ...reductionKernels,
  ...spectralKernels,
];

/** Ops that stand for plainer ones get an entry too, so that users can wrap or replace any op alike. */
const derived: Kernel[] = getOpDefinitions().flatMap((definition) => {
  const kernelFunc = decomposed(definition);
  const isWritten = written.some(({ kernelName }) => kernelName === definition.name);
  return kernelFunc && !isWritten ? [{ kernelName: definition.name, kernelFunc }] : [];
});

for (const { kernelFunc } of derived) decomposingKernels.add(kernelFunc);

/** Gives every built-in kernel to the backend of this name, which must be a `Device`. */
export function registerKernels(backendName: string): void {
  for (const entry of [...written, ...derived]) {
    repeatableKernels.add(entry.kernelFunc);
    registerKernel({ ...entry, backendName });
  }
}
