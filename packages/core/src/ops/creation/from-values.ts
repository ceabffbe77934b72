import { activeRegistration } from '../../engine/backend-registry';
import { describeValue, fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { checkDataType, type DataType, type DeviceDataType, isDataType } from '../../tensor/dtype';
import { type GPUInput, isGPUInput } from '../../tensor/gpu-data';
import { flatten, inferDataType, inferShape } from '../../tensor/host-data';
import { adopt, checkTensorLike, fromValues } from '../../tensor/make';
import type { Rank, ScalarLike, ShapeMap, TensorLike } from '../../tensor/rank';
import { checkShape, type Shape, sizeFromShape } from '../../tensor/shape';
import { type Scalar, Tensor } from '../../tensor/tensor';
import { Variable } from '../../tensor/variable';
import { withDataType } from '../data-types';
import { checkAmount, MAX_HOST_NUMBERS } from '../limits';

function storedType(values: TensorLike, dtype: DataType | null | undefined): DeviceDataType | 'string' {
  checkTensorLike(values, 'values');
  const chosen = dtype ?? inferDataType(values);
  if (!isDataType(chosen)) fail(`${describeValue(chosen)} is not a dtype`);
  return chosen === 'complex64' ? fail('make a complex64 tensor with complex(real, imag)') : chosen;
}

/** The nesting must follow `shape` from the front. The innermost arrays may hold several axes flat. */
function checkFit(nesting: Shape, shape: Shape): void {
  checkShape(shape);
  const followsShape = nesting.slice(0, -1).every((size, axis) => size === shape[axis]);
  if (!followsShape || sizeFromShape(nesting) !== sizeFromShape(shape)) {
    fail(`values of shape [${nesting}] do not fit shape [${shape}]`);
  }
}

function build(values: TensorLike, shape?: Shape | null, dtype?: DataType | null, rank?: number): Tensor {
  const stored = storedType(values, dtype);
  const nesting = inferShape(values, stored);
  if (shape != null) checkFit(nesting, shape);
  if (rank !== undefined) {
    if ((shape ?? nesting).length !== rank)
      fail(`the shape must have ${rank} sizes, but is [${shape ?? nesting}]`);
    if (nesting.length !== rank && nesting.length !== 1) fail(`values must be flat, or nested ${rank} deep`);
  }
  return fromValues(flatten(values, nesting, stored), shape ?? nesting, stored);
}

function fromGPU(data: GPUInput, shape?: Shape | null, dtype: DataType = 'float32'): Tensor {
  const { name, instance } = activeRegistration();
  if (!shape) fail('a tensor from a GPU buffer or a texture needs its shape');
  checkShape(shape);
  checkDataType('values on a GPU', dtype, ['float32', 'int32']);
  if (!instance.fromGPU) fail(`values must be a value or an array on '${name}', which takes no GPU objects`);
  return adopt({ dataId: instance.fromGPU(data, shape, dtype as 'float32' | 'int32'), shape, dtype });
}

/**
 * A tensor with a copy of the given values, which may be flat if the shape is given. On WebGPU they may be
 * `{buffer}`, and on WebGL `{texture, height, width, channels}`.
 * @example tensor([1, 2, 3, 4], [2, 2]).print(); // [[1, 2], [3, 4]]
 */
export const tensor = publicOp(
  'tensor',
  <R extends Rank>(
    values: TensorLike | GPUInput,
    shape?: Readonly<ShapeMap[R]> | null,
    dtype?: DataType,
  ): Tensor<R> =>
    (isGPUInput(values) ? fromGPU(values, shape, dtype) : build(values, shape, dtype)) as Tensor<R>,
);

/**
 * A tensor of rank 0.
 * @example scalar(3.5).print(); // 3.5
 */
export const scalar = publicOp(
  'scalar',
  (value: ScalarLike | Uint8Array, dtype?: DataType): Scalar => build(value, null, dtype, 0) as Scalar,
);

/**
 * A tensor of rank 1.
 * @example tensor1d([1, 2, 3]).print(); // [1, 2, 3]
 */
export const tensor1d = publicOp(
  'tensor1d',
  (values: TensorLike, dtype?: DataType): Tensor<Rank.R1> => build(values, null, dtype, 1) as Tensor<Rank.R1>,
);

type OfRank<R extends Rank> = (
  values: TensorLike,
  shape?: Readonly<ShapeMap[R]> | null,
  dtype?: DataType,
) => Tensor<R>;

function ofRank<R extends Rank>(rank: number): OfRank<R> {
  return publicOp(`tensor${rank}d`, (values, shape, dtype) => build(values, shape, dtype, rank) as Tensor<R>);
}

/**
 * A tensor of rank 2, from nested arrays or from flat values and a shape.
 * @example tensor2d([1, 2, 3, 4], [2, 2]).print(); // [[1, 2], [3, 4]]
 */
export const tensor2d = ofRank<Rank.R2>(2);

/**
 * As `tensor2d`, for rank 3.
 * @example tensor3d([1, 2], [1, 1, 2]).print(); // [[[1, 2]]]
 */
export const tensor3d = ofRank<Rank.R3>(3);

/**
 * As `tensor2d`, for rank 4.
 * @example tensor4d([1, 2], [1, 1, 1, 2]).print(); // [[[[1, 2]]]]
 */
export const tensor4d = ofRank<Rank.R4>(4);

/**
 * As `tensor2d`, for rank 5.
 * @example tensor5d([1, 2], [1, 1, 1, 1, 2]).print(); // [[[[[1, 2]]]]]
 */
export const tensor5d = ofRank<Rank.R5>(5);

/**
 * As `tensor2d`, for rank 6.
 * @example tensor6d([1, 2], [1, 1, 1, 1, 1, 2]).print(); // [[[[[[1, 2]]]]]]
 */
export const tensor6d = ofRank<Rank.R6>(6);

/**
 * A tensor whose elements come from calls of a function, in row-major order.
 * @example rand([2], () => 7).print(); // [7, 7]
 */
export const rand = publicOp(
  'rand',
  <R extends Rank>(shape: Readonly<ShapeMap[R]>, randFunction: () => number, dtype?: DataType): Tensor<R> => {
    checkShape(shape);
    if (typeof randFunction !== 'function')
      fail(`expected a function, but found ${describeValue(randFunction)}`);
    checkAmount(sizeFromShape(shape), MAX_HOST_NUMBERS, 'elements');
    const values = new (dtype === 'int32' ? Int32Array : Float32Array)(sizeFromShape(shape));
    for (let i = 0; i < values.length; i++) values[i] = randFunction();
    return build(values, shape, dtype ?? 'float32') as Tensor<R>;
  },
);

/**
 * A tensor whose value `assign` can replace. No `tidy` disposes it.
 * @example
 * const weights = variable(tensor([1, 2]));
 * weights.assign(tensor([3, 4]));
 */
export const variable = publicOp(
  'variable',
  <R extends Rank>(
    initialValue: Tensor<R>,
    trainable = true,
    name?: string,
    dtype?: DataType,
  ): Variable<R> => {
    if (!(initialValue instanceof Tensor))
      fail(`the initial value must be a tensor, but found ${describeValue(initialValue)}`);
    return new Variable(
      withDataType(initialValue, dtype ?? initialValue.dtype) as Tensor<R>,
      trainable,
      name ?? undefined,
    );
  },
);
