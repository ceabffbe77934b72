// What the engine and the ops do differently while a run is being recorded.
import type { KernelFunc } from '../engine/kernel-registry';
import { storageOf, type Tensor } from '../tensor/tensor';
import type { Script } from './script';

export const rehearsal: { script: Script | undefined } = { script: undefined };

/** Kernels whose work follows from their inputs and attributes alone. Nobody can tell that of a user's. */
export const repeatableKernels = new WeakSet<KernelFunc>();

/** Whether the tensor has no values yet, so that reading them would end the recording. */
export function isStandIn(tensor: Tensor): boolean {
  return rehearsal.script?.isStandIn(tensor.dataId) ?? false;
}

/** Tests the values of a real tensor if the host holds them, now or in every replay. It never waits for a GPU. */
export function checkValues(tensor: Tensor, check: (values: ArrayLike<number>) => void): void {
  const { script } = rehearsal;
  if (script?.isStandIn(tensor.dataId)) script.addCheck(tensor, check);
  else check(storageOf(tensor).peek() ?? []);
}
