// The types of the ops as methods of a tensor. They are spelled out, because each op's own type mentions
// Tensor, and so cannot be a part of it.
import type { DataType } from '../tensor/dtype';
import type { TensorInput } from '../tensor/make';
import type { Rank, ShapeMap } from '../tensor/rank';
import type { Scalar, Tensor, Tensor1D, Tensor2D, Tensor3D, Tensor4D, Tensor5D } from '../tensor/tensor';
import type { Variable } from '../tensor/variable';

type Axes = number | readonly number[];
type Pair = number | readonly [number, number];
type Rounding = 'floor' | 'round' | 'ceil';
type Layout = 'NHWC' | 'NCHW';
type Paddings = readonly (readonly number[])[];
type Padding = 'valid' | 'same' | number | Paddings;
type Image = Tensor3D | Tensor4D;

/** A method whose result has the rank of the tensor, unless the caller names another. */
type Like<R extends Rank, A extends unknown[] = []> = <T extends Tensor = Tensor<R>>(...args: A) => T;
/** As `Like`, for the few methods to which TensorFlow.js code names a rank and not a type of tensor. */
type Ranked<R extends Rank, A extends unknown[]> = <Result extends Rank = R>(...args: A) => Tensor<Result>;
/** A method whose result has the rank that the caller names. */
type Gives<A extends unknown[], Base extends Tensor = Tensor> = <T extends Base>(...args: A) => T;

// prettier-ignore
type Unary =
  | 'abs' | 'acos' | 'acosh' | 'angle' | 'asin' | 'asinh' | 'atan' | 'atanh' | 'ceil' | 'clone' | 'conj'
  | 'cos' | 'cosh' | 'elu' | 'erf' | 'exp' | 'expm1' | 'fft' | 'floor' | 'ifft' | 'irfft' | 'isFinite'
  | 'isInf' | 'isNaN' | 'log' | 'log1p' | 'logicalNot' | 'logSigmoid' | 'neg' | 'onesLike' | 'reciprocal'
  | 'relu' | 'relu6' | 'round' | 'rsqrt' | 'selu' | 'sigmoid' | 'sign' | 'sin' | 'sinh' | 'softplus'
  | 'sqrt' | 'square' | 'tan' | 'tanh' | 'toBool' | 'toFloat' | 'toInt' | 'zerosLike';

// prettier-ignore
type Binary =
  | 'add' | 'atan2' | 'div' | 'divNoNan' | 'dot' | 'equal' | 'floorDiv' | 'greater' | 'greaterEqual' | 'less'
  | 'lessEqual' | 'logicalAnd' | 'logicalOr' | 'logicalXor' | 'maximum' | 'minimum' | 'mod' | 'mul'
  | 'notEqual' | 'pow' | 'squaredDifference' | 'sub';

type Reduction = 'all' | 'any' | 'euclideanNorm' | 'logSumExp' | 'max' | 'mean' | 'min' | 'prod' | 'sum';

type Convolution = Gives<
  [filter: TensorInput, strides: Pair, pad: Padding, layout?: Layout, dilations?: Pair, rounding?: Rounding],
  Image
>;
type Pooling = Gives<[filterSize: Pair, strides: Pair, pad: Padding, rounding?: Rounding], Image>;
type Resize = Gives<[size: readonly [number, number], alignCorners?: boolean, halfPixel?: boolean], Image>;
type Scan<R extends Rank> = Ranked<R, [axis?: number, exclusive?: boolean, reverse?: boolean]>;

/** `x.add(y)` is `add(x, y)`, and so on. */
export interface ChainedOps<R extends Rank = Rank>
  extends
    Record<Unary, Like<R>>,
    Record<Binary, Gives<[b: TensorInput]>>,
    Record<Reduction, Gives<[axis?: Axes | null, keepDims?: boolean]>>,
    Record<'argMax' | 'argMin' | 'expandDims', Gives<[axis?: number]>>,
    Record<'softmax' | 'logSoftmax', Like<R, [axis?: number]>>,
    Record<'sort' | 'argSort', Like<R, [axis?: number, descending?: boolean]>>,
    Record<'cast' | 'asType', Like<R, [dtype: DataType]>>,
    Record<'leakyRelu' | 'step', Like<R, [alpha?: number]>>,
    Record<'conv2d' | 'depthwiseConv2d', Convolution>,
    Record<'avgPool' | 'maxPool', Pooling>,
    Record<'resizeBilinear' | 'resizeNearestNeighbor', Resize>,
    Record<'cumsum' | 'cumprod', Scan<R>> {
  /** Logs `toString(verbose)`. */
  print(verbose?: boolean): void;
  variable<Own extends Rank>(
    this: Tensor<Own>,
    trainable?: boolean,
    name?: string,
    dtype?: DataType,
  ): Variable<Own>;

  asScalar(): Scalar;
  flatten(): Tensor1D;
  as1D(): Tensor1D;
  as2D(...shape: ShapeMap['R2']): Tensor2D;
  as3D(...shape: ShapeMap['R3']): Tensor3D;
  as4D(...shape: ShapeMap['R4']): Tensor4D;
  as5D(...shape: ShapeMap['R5']): Tensor5D;
  reshape: Gives<[shape: readonly number[]]>;
  reshapeAs<T extends Tensor>(like: T): Tensor<T['rankType']>;
  broadcastTo<Result extends Rank>(shape: Readonly<ShapeMap[Result]>): Tensor<Result>;
  squeeze: Gives<[axis?: readonly number[]]>;

  /** This tensor where `condition` holds, and `b` elsewhere. */
  where: Gives<[condition: TensorInput, b: TensorInput]>;
  /** Joins this tensor and the others, in that order. */
  concat<T extends Tensor = Tensor<R>>(others: T | readonly TensorInput<T>[], axis?: number): T;
  /** Stacks this tensor and the others, in that order. */
  stack: Gives<[others: Tensor | readonly TensorInput[], axis?: number]>;
  split<T extends Tensor>(numOrSizeSplits: Axes, axis?: number): T[];
  unstack<T extends Tensor>(axis?: number): T[];
  slice: Like<R, [begin: Axes, size?: Axes]>;
  stridedSlice(
    begin: readonly number[],
    end: readonly number[],
    strides?: readonly number[],
    beginMask?: number,
    endMask?: number,
    ellipsisMask?: number,
    newAxisMask?: number,
    shrinkAxisMask?: number,
  ): Tensor;
  pad: Like<R, [paddings: Paddings, constantValue?: number]>;
  mirrorPad: Like<R, [paddings: Paddings, mode: 'reflect' | 'symmetric']>;
  reverse: Like<R, [axis?: Axes]>;
  tile: Like<R, [reps: readonly number[]]>;
  transpose: Like<R, [perm?: readonly number[], conjugate?: boolean]>;
  batchToSpaceND: Ranked<R, [blockShape: readonly number[], crops: Paddings]>;
  spaceToBatchND: Ranked<R, [blockShape: readonly number[], paddings: Paddings]>;
  depthToSpace: Gives<[blockSize: number, layout?: Layout], Tensor4D>;

  gather: Like<R, [indices: TensorInput, axis?: number, batchDims?: number]>;
  oneHot(depth: number, onValue?: number, offValue?: number, dtype?: DataType): Tensor;
  unsortedSegmentSum: Like<R, [segmentIds: TensorInput, numSegments: number]>;
  topk<T extends Tensor = Tensor<R>>(k?: number, sorted?: boolean): { values: T; indices: T };
  unique<T extends Tensor = Tensor<R>>(axis?: number): { values: T; indices: Tensor1D };

  clipByValue: Like<R, [min: number, max: number]>;
  prelu: Like<R, [alpha: TensorInput]>;
  gelu: Like<R, [approximate?: boolean]>;
  rfft: Like<R, [fftLength?: number]>;
  norm(ord?: number | 'euclidean' | 'fro', axis?: Axes | null, keepDims?: boolean): Tensor;
  matMul: Gives<[b: TensorInput, transposeA?: boolean, transposeB?: boolean]>;
  batchNorm: Like<
    R,
    [
      mean: TensorInput,
      variance: TensorInput,
      offset?: TensorInput | null,
      scale?: TensorInput | null,
      epsilon?: number,
    ]
  >;
  layerNorm: Like<
    R,
    [scale?: TensorInput | null, offset?: TensorInput | null, axis?: Axes, epsilon?: number]
  >;
  localResponseNormalization: Like<R, [depthRadius?: number, bias?: number, alpha?: number, beta?: number]>;

  conv1d: Gives<
    [
      filter: TensorInput,
      stride: number,
      pad: Padding,
      layout?: 'NWC' | 'NCW',
      dilation?: number,
      rounding?: Rounding,
    ],
    Tensor2D | Tensor3D
  >;
  conv2dTranspose: Gives<
    [filter: TensorInput, outputShape: readonly number[], strides: Pair, pad: Padding, rounding?: Rounding],
    Image
  >;
  separableConv2d: Gives<
    [
      depthwise: TensorInput,
      pointwise: TensorInput,
      strides: Pair,
      pad: Padding,
      dilation?: Pair,
      layout?: Layout,
    ],
    Image
  >;
  dilation2d: Gives<
    [filter: TensorInput, strides: Pair, pad: 'valid' | 'same', dilations?: Pair, layout?: 'NHWC'],
    Image
  >;
  pool: Gives<
    [window: Pair, type: 'avg' | 'max', pad: Padding, dilations?: Pair, strides?: Pair, rounding?: Rounding],
    Image
  >;
}
