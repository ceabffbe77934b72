import { defineOp, type OpDefinition } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Tensor, Tensor3D, Tensor4D } from '../../tensor/tensor';
import { type PerAxis, toFloat, toOptionalFloat } from '../arguments';
import { inBatch } from '../batch';
import { BatchMatMul, productShape, transposeAttrs } from '../linalg/matmul-definition';
import { conv2dFamily, type ConvolutionFamily, depthwiseFamily } from './convolution-family';
import { applyEpilogue, epilogueAttrs, type EpilogueOptions, epilogueSlots, inferEpilogue } from './epilogue';
import {
  isChannelsFirst,
  outputShapeOf,
  type Padding,
  type RoundingMode,
  slideFilter,
  slidingAttrs,
} from './sliding';

/** A matrix product, a bias and an activation. */
export const FusedMatMul = defineOp({
  name: '_FusedMatMul',
  inputs: { a: slot.float, b: slot.float, ...epilogueSlots },
  outputs: oneOutput,
  attrs: { ...transposeAttrs, ...epilogueAttrs },
  infer: (inputs, attrs) => inferEpilogue(productShape(inputs, attrs), inputs, attrs, false),
  decompose: ({ a, b, ...rest }, attrs) =>
    applyEpilogue(BatchMatMul.call({ a, b }, attrs), rest, attrs, false),
});

function checkOptions(options: unknown): void {
  if (options == null) fail(`expected an object with the operands and options, but found ${options}`);
}

export interface FusedMatMulOptions extends EpilogueOptions {
  a: TensorInput;
  b: TensorInput;
  transposeA?: boolean;
  transposeB?: boolean;
}

/**
 * `activation(matMul(a, b) + bias)` in one kernel, in float32.
 * @example fused.matMul({ a: [[1, 2]], b: [[1, -1], [1, -1]], bias: [1, 1], activation: 'relu' }).print(); // [[4, 0]]
 */
export const matMul = publicOp('fused.matMul', <T extends Tensor>(options: FusedMatMulOptions): T => {
  checkOptions(options);
  const { transposeA, transposeB, activation, leakyreluAlpha } = options;
  const inputs = {
    a: toFloat(options.a, 'a'),
    b: toFloat(options.b, 'b'),
    bias: toOptionalFloat(options.bias, 'bias'),
    preluActivationWeights: toOptionalFloat(options.preluActivationWeights, 'preluActivationWeights'),
  };
  return FusedMatMul.call(inputs, { transposeA, transposeB, activation, leakyreluAlpha }) as T;
});

const convolutionSlots = { x: slot.float, filter: slot.float, ...epilogueSlots };
const convolutionAttrs = { ...slidingAttrs(2), ...epilogueAttrs };

export type FusedConvolution = OpDefinition<
  typeof convolutionSlots,
  typeof oneOutput,
  typeof convolutionAttrs
>;

function fusedConvolution(name: string, { forward, depthwise }: ConvolutionFamily): FusedConvolution {
  return defineOp({
    name,
    inputs: convolutionSlots,
    outputs: oneOutput,
    attrs: convolutionAttrs,
    infer(inputs, attrs) {
      const sliding = slideFilter(inputs.x.shape, inputs.filter.shape, attrs, depthwise);
      return inferEpilogue(outputShapeOf(sliding), inputs, attrs, sliding.channelsFirst);
    },
    decompose: ({ x, filter, ...rest }, attrs) =>
      applyEpilogue(forward.call({ x, filter }, attrs), rest, attrs, isChannelsFirst(attrs.dataFormat)),
  });
}

export const FusedConv2D = fusedConvolution('FusedConv2D', conv2dFamily);
export const FusedDepthwiseConv2D = fusedConvolution('FusedDepthwiseConv2D', depthwiseFamily);

export interface FusedConvolutionOptions<T extends Tensor> extends EpilogueOptions {
  x: TensorInput<T>;
  filter: TensorInput<Tensor4D>;
  strides: PerAxis;
  pad: Padding;
  dataFormat?: 'NHWC' | 'NCHW';
  dilations?: PerAxis;
  dimRoundingMode?: RoundingMode;
}

export type FusedConvolutionOp = <T extends Tensor3D | Tensor4D>(options: FusedConvolutionOptions<T>) => T;

function fusedConvolutionOp(name: string, definition: FusedConvolution): FusedConvolutionOp {
  return publicOp<FusedConvolutionOp>(name, (options) => {
    checkOptions(options);
    const { strides, pad, dataFormat, dilations, dimRoundingMode, activation, leakyreluAlpha } = options;
    const attrs = { strides, pad, dataFormat, dilations, dimRoundingMode, activation, leakyreluAlpha };
    const filter = toTensor(options.filter, 'filter');
    const bias = toOptionalFloat(options.bias, 'bias');
    const preluActivationWeights = toOptionalFloat(options.preluActivationWeights, 'preluActivationWeights');
    return inBatch(toTensor(options.x, 'x'), 4, (x) =>
      definition.call({ x, filter, bias, preluActivationWeights }, attrs),
    );
  });
}

/**
 * `activation(conv2d(x, filter, …) + bias)` in one kernel.
 * @example
 * const [x, filter] = [ones<Rank.R3>([2, 2, 1]), ones<Rank.R4>([2, 2, 1, 2])];
 * fused.conv2d({ x, filter, strides: 1, pad: 'valid', bias: [1, 3], activation: 'relu6' }).print(); // [[[5, 6]]]
 */
export const conv2d = fusedConvolutionOp('fused.conv2d', FusedConv2D);

/**
 * `activation(depthwiseConv2d(x, filter, …) + bias)` in one kernel.
 * @example
 * const [x, filter] = [ones<Rank.R3>([2, 2, 2]), ones<Rank.R4>([2, 2, 2, 1])];
 * fused.depthwiseConv2d({ x, filter, strides: 1, pad: 'valid', bias: [1, -9], activation: 'relu' }).print(); // [[[5, 0]]]
 */
export const depthwiseConv2d = fusedConvolutionOp('fused.depthwiseConv2d', FusedDepthwiseConv2D);
