import { registerKernel } from '@isotensor/core';
import { decomposed } from '@isotensor/core/backend';
import { decomposingKernels, getOpDefinitions, repeatableKernels } from '@isotensor/core/internal';
import { builtInKernels, type Kernel } from './kernel';
import './ops';

/** Ops that stand for plainer ones get an entry too, so that users can wrap or replace any op alike. */
const derived: Kernel[] = getOpDefinitions().flatMap((definition) => {
  const kernelFunc = decomposed(definition);
  const isWritten = builtInKernels.some(({ kernelName }) => kernelName === definition.name);
  return kernelFunc && !isWritten ? [{ kernelName: definition.name, kernelFunc }] : [];
});

for (const { kernelFunc } of derived) decomposingKernels.add(kernelFunc);

/** All of `registerKernels` that a device with workgroups needs. */
export function registerCommonKernels(backendName: string): void {
  for (const entry of [...builtInKernels, ...derived]) {
    repeatableKernels.add(entry.kernelFunc);
    registerKernel({ ...entry, backendName });
  }
}
