import type { KernelFunc, NamedTensors, Tensor, TensorSpec } from '@isotensor/core';
import {
  type Attrs,
  type AttrValues,
  type Filled,
  getOpDefinition,
  type OpDefinition,
  type Results,
  type Slots,
} from '@isotensor/core/backend';
import { kernelContext } from './device';

/** A built-in kernel, not yet tied to a backend. */
export interface Kernel {
  readonly kernelName: string;
  readonly kernelFunc: KernelFunc;
}

/**
 * The kernel of an op. `compute` gets attributes with their defaults, and what the op's `infer` gives, if it
 * has one. It may call ops as well as portable kernels; all that it makes but its result is freed.
 */
export function kernel<I extends Slots, O extends Slots, A extends Attrs>(
  definition: OpDefinition<I, O, A>,
  compute: (inputs: Filled<I>, attrs: AttrValues<A>, output: Results<O, TensorSpec>) => Results<O>,
): Kernel {
  // The engine has inferred the output too. It is done again so that an entry needs only its three
  // arguments, and can be wrapped, given other inputs, or registered under another name.
  const kernelFunc: KernelFunc = ({ inputs, attrs: givenAttrs, backend }) => {
    const outer = kernelContext.device;
    kernelContext.device = backend;
    try {
      const attrs = definition.resolveAttrs(givenAttrs ?? {});
      const output = definition.config.infer?.(inputs as Filled<I>, attrs) as Results<O, TensorSpec>;
      return compute(inputs as Filled<I>, attrs, output);
    } finally {
      kernelContext.device = outer;
    }
  };
  return { kernelName: definition.name, kernelFunc };
}

/** As `kernel`, for the elementwise ops, whose definitions are made by factories and have no name in code. */
export function kernelNamed<I extends NamedTensors>(
  name: string,
  compute: (inputs: I, output: TensorSpec) => Tensor,
): Kernel {
  const definition = getOpDefinition(name);
  if (!definition)
    throw new Error(`@isotensor/core defines no op '${name}'. Do the versions of the packages match?`);
  return kernel(definition, (inputs, _, output) => compute(inputs as I, output as TensorSpec));
}
