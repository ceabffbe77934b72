import type { OpDefinition } from '../definition/define-op';
import type { Filled, Slots } from '../definition/types';
import { rehearsal } from '../replay/rehearsal';
import type { Tensor, TensorSpec } from '../tensor/tensor';
import { activeRegistration } from './backend-registry';
import { applyOp, callKernel } from './dispatch';
import { running } from './errors';
import { observers } from './hooks';
import type { KernelFunc, NamedAttrs, NamedTensors } from './kernel-registry';

/** A kernel that can leave out its own look at attributes and shapes, when it is told them beforehand. */
export interface PreparableKernel extends KernelFunc {
  prepare?(attrs: NamedAttrs, outputs: TensorSpec | TensorSpec[]): KernelFunc;
}

/**
 * A call of an op whose attributes and shapes have been checked, for the active backend and its present kernels.
 * The inputs must be real and on that backend, and no tape sees the call.
 */
export function prepareKernel(
  definition: OpDefinition,
  attrs: NamedAttrs,
  outputs: TensorSpec | TensorSpec[],
): (inputs: NamedTensors) => Tensor | Tensor[] {
  const { name, config } = definition;
  const kernel: PreparableKernel | undefined = activeRegistration().table.kernels.get(name)?.kernelFunc;
  const kernelFunc = kernel?.prepare?.(attrs, outputs) ?? kernel;
  return (inputs) => {
    if (!kernelFunc || observers.length > 0) return applyOp(definition, inputs, attrs);
    rehearsal.script?.addKernel(name, kernel);
    const caller = running.op;
    running.op ??= name;
    try {
      config.check?.(inputs as Filled<Slots>, attrs);
      return callKernel(name, kernelFunc, inputs, attrs, undefined);
    } finally {
      running.op = caller;
    }
  };
}
