import * as tf from '@isotensor/core';
import type { Accuracy, Edges } from './accuracy';
import type { Draw } from './generate/draw';
import { planewise } from './reference/build';
import type { DType, NdArray } from './reference/nd-array';

/** The same arguments, with a tensor for each NdArray. */
export type Tensors<T> = T extends NdArray
  ? tf.Tensor
  : T extends object
    ? { [K in keyof T]: Tensors<T[K]> }
    : T;

/** Has the structure of the op's result. */
export type Results = NdArray | readonly Results[] | { readonly [name: string]: Results };

export interface SpecOptions<Args extends readonly unknown[]> {
  /** Tells apart several specs of one op. */
  variant?: string;
  /** Each gets cases of its own, and is `draw.dtype` there. float32, unless given. */
  dtypes?: readonly DType[];
  /** Draws the op's arguments. An NdArray, at any depth, reaches the op as a tensor. */
  args: (draw: Draw) => readonly [...Args];
  /** Where the public function cannot be called with the arguments as they are. Must free what it makes. */
  call?: (...args: Tensors<Args>) => unknown;
  /** The right result, in float64. It must not round to float32, or finite differences fail. */
  reference?: (...args: [...Args]) => Results;
  /** For an op that only moves or adds: the real reference is applied to each plane of complex64. */
  planewise?: boolean;
  /** For results that no reference predicts. Gets the op's tensors in order; says what is wrong with them. */
  verify?: (results: NdArray[], ...args: [...Args]) => string | undefined;
  accuracy: Accuracy;
  /** For the complex64 cases, where it differs. */
  complexAccuracy?: Accuracy;
  /**
   * Whether it computes with floats or compares them, so that a device may flush subnormals. Unless given, an op
   * whose class is `exact` is taken to only move data.
   */
  computes?: boolean;
  /** The most by which a term that was flushed on the way is multiplied afterwards. 1, unless given. */
  magnifiesUnderflow?: number;
  /** More results that are right, for an op that turns the small errors of this arithmetic into steps. */
  otherwise?: (arithmetic: Required<tf.Arithmetic>, ...args: NoInfer<[...Args]>) => Results[];
  /** The accuracy class's, unless given. */
  edges?: Edges;
  /** `all` for an exact op and `none` for others, unless given. */
  complexEdges?: Edges;
  /** False for an op that has no gradient, or that is asynchronous. */
  gradient?: boolean;
  /** Whether the gradient has kernels of its own, which large inputs reach in no other way. */
  gradientKernels?: boolean;
  /** Arguments that are always tried, beside the drawn ones. */
  examples?: readonly NoInfer<Args>[];
  /** Arguments that must be refused, by what is wrong with them. */
  refuses?: Readonly<Record<string, readonly unknown[]>>;
  /**
   * For those of `refuses` whose fault is in the values of int32 tensors: the result where only a device holds
   * these, which the host does not wait for.
   */
  unseen?: Readonly<Record<string, NdArray | 'anything'>>;
  /** complex64 and string, unless `dtypes` has them or this is given. A variant has none. */
  refusesDtypes?: readonly DType[];
  /** Multiplies the number of inputs: above 1 for kernels with many paths, below 1 for thin wrappers. */
  effort?: number;
}

export interface Spec extends SpecOptions<readonly unknown[]> {
  /** The public name, such as `add` or `image.resizeBilinear`. */
  readonly op: string;
  readonly dtypes: readonly DType[];
}

export function spec<const Args extends readonly unknown[]>(op: string, options: SpecOptions<Args>): Spec {
  if (!options.reference && !options.verify) throw new Error(`The spec of ${op} judges nothing.`);
  const { reference, dtypes = ['float32'], ...rest } = options as unknown as SpecOptions<readonly unknown[]>;
  return { ...rest, op, dtypes, reference: reference && rest.planewise ? planewise(reference) : reference };
}

export function accuracyOf(spec: Spec, dtype: DType): Accuracy {
  return (dtype === 'complex64' && spec.complexAccuracy) || spec.accuracy;
}

export function edgesOf(spec: Spec, dtype: DType): Edges {
  const accuracy = accuracyOf(spec, dtype);
  if (dtype !== 'complex64') return spec.edges ?? accuracy.edges;
  return spec.complexEdges ?? (accuracy.tolerance ? 'none' : (spec.edges ?? 'all'));
}

/** Calls the op, on arguments that hold tensors. */
export function callOp(spec: Spec, args: readonly unknown[]): unknown {
  const member = (owner: unknown, name: string): unknown =>
    (owner as Record<string, unknown> | undefined)?.[name];
  const op = spec.call ?? spec.op.split('.').reduce(member, tf);
  if (typeof op !== 'function') throw new Error(`@isotensor/core does not export ${spec.op}.`);
  return op(...args);
}
