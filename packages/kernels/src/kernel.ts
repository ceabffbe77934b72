import type { Backend, KernelFunc, NamedAttrs, NamedTensors, Tensor, TensorSpec } from '@isotensor/core';
import {
  type Attrs,
  type AttrValues,
  fail,
  type Filled,
  getOpDefinition,
  type OpDefinition,
  type Results,
  type Slots,
} from '@isotensor/core/backend';
import type { PreparableKernel } from '@isotensor/core/internal';
import { kernelContext } from './device';

/** A built-in kernel, not yet tied to a backend. */
export interface Kernel {
  readonly kernelName: string;
  readonly kernelFunc: KernelFunc;
}

type Compute<I extends Slots, O extends Slots, A extends Attrs> = (
  inputs: Filled<I>,
  attrs: AttrValues<A>,
  output: Results<O, TensorSpec>,
) => Results<O>;

/**
 * The kernel of an op. `compute` gets attributes with their defaults, and what the op's `infer` gives, if it
 * has one. It may call ops as well as portable kernels; all that it makes but its result is freed.
 */
export function kernel<I extends Slots, O extends Slots, A extends Attrs>(
  definition: OpDefinition<I, O, A>,
  compute: Compute<I, O, A>,
): Kernel {
  return entry(definition, compute, () => compute);
}

/** As `kernel`, for one with work to do on its attributes, which a compiled program has it do only once. */
export function preparingKernel<I extends Slots, O extends Slots, A extends Attrs>(
  definition: OpDefinition<I, O, A>,
  prepare: (attrs: AttrValues<A>) => (inputs: Filled<I>, output: Results<O, TensorSpec>) => Results<O>,
): Kernel {
  return entry(
    definition,
    (inputs, attrs, output) => prepare(attrs)(inputs, output),
    (attrs) => {
      const compute = prepare(attrs);
      return (inputs, _, output) => compute(inputs, output);
    },
  );
}

function entry<I extends Slots, O extends Slots, A extends Attrs>(
  definition: OpDefinition<I, O, A>,
  compute: Compute<I, O, A>,
  computeWith: (attrs: AttrValues<A>) => Compute<I, O, A>,
): Kernel {
  // The engine has inferred the output too. It is done again so that an entry needs only its three
  // arguments, and can be wrapped, given other inputs, or registered under another name.
  const kernelFunc: PreparableKernel = ({ inputs, attrs: givenAttrs, backend }) => {
    const attrs = definition.resolveAttrs(givenAttrs ?? {});
    return computeOn(backend, compute, inputs, attrs, definition.config.infer?.(inputs as Filled<I>, attrs));
  };
  kernelFunc.prepare = (attrs, output) => {
    const prepared = computeWith(attrs as AttrValues<A>);
    return ({ inputs, backend }) => computeOn(backend, prepared, inputs, attrs, output);
  };
  return { kernelName: definition.name, kernelFunc };
}

function computeOn<I extends Slots, O extends Slots, A extends Attrs>(
  backend: Backend,
  compute: Compute<I, O, A>,
  inputs: NamedTensors,
  attrs: unknown,
  output: unknown,
): Results<O> {
  const outer = kernelContext.device;
  kernelContext.device = backend;
  try {
    return compute(inputs as Filled<I>, attrs as AttrValues<A>, output as Results<O, TensorSpec>);
  } finally {
    kernelContext.device = outer;
  }
}

/** As `kernel`, for the ops whose definitions are made by factories and have no name in code. */
export function kernelNamed<I extends NamedTensors>(
  name: string,
  compute: (inputs: I, output: TensorSpec, attrs: NamedAttrs) => Tensor,
): Kernel {
  const definition = getOpDefinition(name) ?? fail(`@isotensor/core defines no op '${name}'`);
  return kernel(definition, (inputs, attrs, output) => compute(inputs as I, output as TensorSpec, attrs));
}
