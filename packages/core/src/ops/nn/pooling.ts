import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Tensor3D, Tensor4D, Tensor5D } from '../../tensor/tensor';
import type { PerAxis } from '../arguments';
import { inBatch } from '../batch';
import { inferPool, ordered, pool2dFamily, pool3dFamily, poolAttrs, WindowArgMax } from './pooling-family';
import { checkStridedOrDilated, type Padding, type RoundingMode } from './sliding';

export type Pool2d = <T extends Tensor3D | Tensor4D>(
  x: TensorInput<T>,
  filterSize: PerAxis,
  strides: PerAxis,
  pad: Padding,
  dimRoundingMode?: RoundingMode,
) => T;

export type Pool3d = <T extends Tensor4D | Tensor5D>(
  x: TensorInput<T>,
  filterSize: PerAxis,
  strides: PerAxis,
  pad: Padding,
  dimRoundingMode?: RoundingMode,
  dataFormat?: 'NDHWC' | 'NCDHW',
) => T;

function pool2dOp(kind: 'max' | 'avg'): Pool2d {
  return publicOp<Pool2d>(`${kind}Pool`, (images, filterSize, strides, pad, dimRoundingMode) => {
    const attrs = { filterSize, strides, pad, dimRoundingMode, dilations: 1, dataFormat: 'NHWC' };
    return inBatch(toTensor(images, 'x'), 4, (x) => pool2dFamily[kind].call({ x }, attrs));
  });
}

function pool3dOp(kind: 'max' | 'avg'): Pool3d {
  return publicOp<Pool3d>(
    `${kind}Pool3d`,
    (volumes, filterSize, strides, pad, dimRoundingMode, dataFormat) => {
      const attrs = { filterSize, strides, pad, dimRoundingMode, dataFormat };
      return inBatch(toTensor(volumes, 'x'), 5, (x) => pool3dFamily[kind].call({ x }, attrs));
    },
  );
}

/**
 * The largest number in each window of an image or a batch of them. NaN and padding are passed over, and the
 * first of equal numbers takes the gradient. `pad` and `dimRoundingMode` are as in `conv2d`.
 * @example maxPool([[[1], [4]], [[3], [2]]], 2, 2, 'valid').print(); // [[[4]]]
 */
export const maxPool = pool2dOp('max');

/**
 * The mean of each window of an image or a batch of them. Padding is not counted, so a window of padding
 * alone gives NaN.
 * @example avgPool([[[1], [4]], [[3], [2]]], 2, 2, 'valid').print(); // [[[2.5]]]
 */
export const avgPool = pool2dOp('avg');

/**
 * As `maxPool`, for a volume or a batch of them.
 * @example maxPool3d([[[[1]]], [[[4]]]], [2, 1, 1], 1, 'valid').print(); // [[[[4]]]]
 */
export const maxPool3d = pool3dOp('max');

/**
 * As `avgPool`, for a volume or a batch of them. A window of padding alone gives 0.
 * @example avgPool3d([[[[1]]], [[[4]]]], [2, 1, 1], 1, 'valid').print(); // [[[[2.5]]]]
 */
export const avgPool3d = pool3dOp('avg');

const poolingType = attr.oneOf(['avg', 'max']);

/**
 * `avgPool` or `maxPool`, with windows whose elements may lie `dilations` apart.
 * @example pool([[[1], [9], [3]]], [1, 2], 'max', 'valid', 2).print(); // [[[3]]]
 */
export const pool = publicOp(
  'pool',
  <T extends Tensor3D | Tensor4D>(
    input: TensorInput<T>,
    windowShape: PerAxis,
    type: 'avg' | 'max',
    pad: Padding,
    dilations?: PerAxis,
    strides?: PerAxis,
    dimRoundingMode?: RoundingMode,
  ): T => {
    poolingType.check('poolingType', type);
    checkStridedOrDilated(strides, dilations);
    const attrs = { filterSize: windowShape, strides: strides ?? 1, pad, dilations, dimRoundingMode };
    return inBatch(toTensor(input, 'input'), 4, (x) => pool2dFamily[type].call({ x }, attrs), 'input');
  },
);

/** The largest number in each window, and where it lies. */
const MaxPoolWithArgmax = defineOp({
  name: 'MaxPoolWithArgmax',
  inputs: { x: ordered },
  outputs: { result: {}, indexes: {} },
  attrs: { ...poolAttrs(2), includeBatchInIndex: attr.bool().default(false) },
  infer(inputs, attrs) {
    const result = inferPool(inputs, attrs);
    return [result, { shape: result.shape, dtype: 'int32' }];
  },
  decompose: (inputs, attrs) => [
    pool2dFamily.max.call(inputs, attrs),
    WindowArgMax.call(inputs, { ...attrs, within: attrs.includeBatchInIndex ? 'batch' : 'image' }),
  ],
});

/**
 * `maxPool` of a batch, and the row-major position of each maximum in its image, or else in the whole batch.
 * A window that holds only NaN and padding has the position -1.
 * @example maxPoolWithArgmax([[[[1], [4]], [[3], [2]]]], 2, 2, 'valid').indexes.print(); // [[[[1]]]]
 */
export const maxPoolWithArgmax = publicOp(
  'maxPoolWithArgmax',
  <T extends Tensor4D>(
    x: TensorInput<T>,
    filterSize: PerAxis,
    strides: PerAxis,
    pad: Padding,
    includeBatchInIndex = false,
  ): { result: T; indexes: T } => {
    const attrs = { filterSize, strides, pad, includeBatchInIndex };
    const [result, indexes] = MaxPoolWithArgmax.call({ x: toTensor(x, 'x') }, attrs) as T[];
    return { result, indexes };
  },
);
