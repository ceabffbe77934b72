// The bias and activation that end a fused op. Imports no op: see lowering.ts.
import { attr } from '../../definition/attr';
import { optional, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import type { TensorInput } from '../../tensor/make';
import { checkShapeLike, type Shape } from '../../tensor/shape';
import type { Tensor, TensorSpec } from '../../tensor/tensor';
import { checkBroadcastsTo } from '../broadcasting';
import type { Link } from '../fusion';
import { inferOp, run } from '../lowering';

const ACTIVATION_KERNELS = {
  linear: '',
  relu: 'Relu',
  relu6: 'Relu6',
  elu: 'Elu',
  sigmoid: 'Sigmoid',
  leakyrelu: 'LeakyRelu',
  prelu: 'Prelu',
};

export type Activation = keyof typeof ACTIVATION_KERNELS;

export interface EpilogueOptions {
  /** Added to the result, to which it must broadcast. A vector has one number for each channel. */
  bias?: TensorInput;
  activation?: Activation;
  /** The slopes of 'prelu' below zero. They broadcast as `bias` does. */
  preluActivationWeights?: TensorInput;
  /** The slope of 'leakyrelu' below zero: 0.2, unless given. */
  leakyreluAlpha?: number;
}

export interface EpilogueInputs<T = Tensor> {
  /** Multiplies the sums before the bias, and broadcasts as that does. The compiler puts it there. */
  readonly scale?: T;
  readonly bias?: T;
  readonly preluActivationWeights?: T;
  /** Of the result's shape, and added after the bias. The compiler puts it there. */
  readonly residual?: T;
}

export interface EpilogueAttrs {
  readonly activation: Activation;
  readonly leakyreluAlpha: number;
  /** A chain of one input, in place of an activation. The compiler puts it there. */
  readonly links?: readonly Link[];
}

export const epilogueSlots = {
  bias: optional(slot.float),
  preluActivationWeights: optional(slot.float),
  residual: optional(slot.float),
  scale: optional(slot.float),
};

export const epilogueAttrs = {
  activation: attr.oneOf(Object.keys(ACTIVATION_KERNELS) as Activation[]).default('linear'),
  leakyreluAlpha: attr.float().default(0.2),
  links: attr.custom<readonly Link[]>('a list of links', Array.isArray).optional(),
};

/** The shape in which a bias or slopes broadcast: a vector lies along the channels, wherever those are. */
export function alignedShape({ shape }: TensorSpec, channelsFirst: boolean): Shape {
  return channelsFirst && shape.length === 1 ? [shape[0], 1, 1] : shape;
}

/** Checks the epilogue of a result of this shape. */
export function inferEpilogue(
  shape: Shape,
  { scale, bias, preluActivationWeights: slopes, residual }: EpilogueInputs<TensorSpec>,
  { activation, links }: EpilogueAttrs,
  channelsFirst: boolean,
): TensorSpec {
  if (scale) checkBroadcastsTo('scale', alignedShape(scale, channelsFirst), shape);
  if (bias) checkBroadcastsTo('bias', alignedShape(bias, channelsFirst), shape);
  if (residual) checkShapeLike('residual', residual.shape, 'the result', shape);
  if (activation === 'prelu') {
    if (!slopes) fail('the activation "prelu" needs preluActivationWeights');
    checkBroadcastsTo('preluActivationWeights', alignedShape(slopes, channelsFirst), shape);
  }
  const sums = { shape, dtype: 'float32' } as const;
  const { dtype } = links ? inferOp('FusedElementwise', { xs: [sums] }, { links, isNested: true }) : sums;
  if (dtype !== 'float32' || (links && activation !== 'linear'))
    fail('links must give float32, and cannot follow an activation');
  return sums;
}

/** The epilogue as ops of its own. */
export function applyEpilogue(
  sums: Tensor,
  { scale, bias, preluActivationWeights, residual }: EpilogueInputs,
  { activation, leakyreluAlpha, links }: EpilogueAttrs,
  channelsFirst: boolean,
): Tensor {
  const aligned = (x: Tensor): Tensor =>
    channelsFirst ? run('Reshape', { x }, { shape: alignedShape(x, true) }) : x;
  const scaled = scale ? run('Multiply', { a: sums, b: aligned(scale) }) : sums;
  const biased = bias ? run('Add', { a: scaled, b: aligned(bias) }) : scaled;
  const x = residual ? run('Add', { a: biased, b: residual }) : biased;
  if (links) return run('FusedElementwise', { xs: [x] }, { links });
  const kernel = ACTIVATION_KERNELS[activation];
  if (activation === 'prelu') return run(kernel, { x, alpha: aligned(preluActivationWeights as Tensor) });
  return kernel ? run(kernel, { x }, activation === 'leakyrelu' ? { alpha: leakyreluAlpha } : {}) : x;
}
