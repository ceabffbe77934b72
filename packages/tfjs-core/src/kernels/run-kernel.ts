import * as core from '@isotensor/core';
import type { NamedAttrs, NamedTensors, Tensor } from '@isotensor/core';
import { CONVENTIONS } from './conventions';
import { namedInputs } from './lists';

const { runKernel: run, isTapeOn } = core.engine();

/** Runs a kernel of the active backend. Its gradient's registration says what is saved for that. */
export function runKernel<T extends Tensor | Tensor[] = Tensor>(
  kernelName: string,
  inputs: NamedTensors | Tensor[] = {},
  attrs?: NamedAttrs,
): T {
  if (isTapeOn() && !Array.isArray(inputs) && core.getGradient(kernelName)?.saveAllInputs) {
    throw new Error(`The gradient of '${kernelName}' has saveAllInputs, so its inputs must be an array.`);
  }
  const named = namedInputs(kernelName, inputs);
  const convention = CONVENTIONS.get(kernelName);
  return convention
    ? (convention(named as never, (attrs ?? {}) as never) as T)
    : run<T>(kernelName, named, attrs);
}
