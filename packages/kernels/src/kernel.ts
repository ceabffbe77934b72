import type { Backend, KernelFunc, NamedAttrs, NamedTensors, Tensor, TensorSpec } from '@isotensor/core';
import {
  type Attrs,
  type AttrValues,
  type Filled,
  getOpDefinition,
  type OpDefinition,
  type Results,
  type Slots,
} from '@isotensor/core/backend';
import type { Link, PreparableKernel } from '@isotensor/core/internal';
import { kernelContext } from './device';

/** A built-in kernel, not yet tied to a backend. */
export interface Kernel {
  readonly kernelName: string;
  readonly kernelFunc: KernelFunc;
}

export const builtInKernels: Kernel[] = [];

/** Fits the kernel of any op. */
type Compute = (inputs: never, attrs: never, output: never) => ReturnType<KernelFunc>;

/**
 * Gives an op its kernel. `compute` gets attributes with their defaults, and what the op's `infer` gives, if it
 * has one. It may call ops as well as portable kernels; all that it makes but its result is freed.
 */
export function defineKernel<I extends Slots, O extends Slots, A extends Attrs>(
  { name }: OpDefinition<I, O, A>,
  compute: (inputs: Filled<I>, attrs: AttrValues<A>, output: Results<O, TensorSpec>) => Results<O>,
): void {
  add(name, compute as Compute);
}

/** As `defineKernel`, for the ops whose definitions are made by functions, and have no name in code. */
export function defineKernelOf<I extends NamedTensors>(
  name: string,
  compute: (inputs: I, attrs: NamedAttrs, output: TensorSpec) => Tensor,
): void {
  add(name, compute);
}

type ChainAttrs = { links: Link[] };

/** The kernel of a chain works on its links first, which a compiled program has it do only once. */
export function defineChainKernel(
  name: string,
  prepare: (attrs: ChainAttrs) => (inputs: { xs: Tensor[] }, output: TensorSpec) => Tensor,
): void {
  const computeWith = (attrs: ChainAttrs): Compute => {
    const prepared = prepare(attrs);
    return (inputs, _, output) => prepared(inputs, output);
  };
  add(name, (inputs, attrs, output) => prepare(attrs)(inputs, output), computeWith);
}

function add(kernelName: string, compute: Compute, computeWith?: (attrs: never) => Compute): void {
  let definition: OpDefinition | undefined;
  // The engine has inferred the output too. It is done again so that an entry needs only its three
  // arguments, and can be wrapped, given other inputs, or registered under another name.
  const kernelFunc: PreparableKernel = ({ inputs, attrs: givenAttrs, backend }) => {
    definition ??= getOpDefinition(kernelName) as OpDefinition;
    const attrs = definition.resolveAttrs(givenAttrs ?? {});
    return computeOn(
      backend,
      compute,
      inputs,
      attrs,
      definition.config.infer?.(inputs as Filled<Slots>, attrs),
    );
  };
  kernelFunc.prepare = (attrs, output) => {
    const prepared = computeWith?.(attrs as never) ?? compute;
    return ({ inputs, backend }) => computeOn(backend, prepared, inputs, attrs, output);
  };
  builtInKernels.push({ kernelName, kernelFunc });
}

function computeOn(
  backend: Backend,
  compute: Compute,
  inputs: NamedTensors,
  attrs: unknown,
  output: unknown,
): ReturnType<KernelFunc> {
  const outer = kernelContext.device;
  kernelContext.device = backend;
  try {
    return compute(inputs as never, attrs as never, output as never);
  } finally {
    kernelContext.device = outer;
  }
}
