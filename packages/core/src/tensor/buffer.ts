import { describeValue, fail } from '../engine/errors';
import { publicOp } from '../engine/public-op';
import { ARRAY_OF, type DataType, type DataTypeMap, type DeviceDataType, isDataType } from './dtype';
import { flatten } from './host-data';
import { fromValues } from './make';
import type { Rank, ShapeMap } from './rank';
import { checkShape, sizeFromShape, stridesOf } from './shape';
import type { Tensor } from './tensor';

interface ElementMap {
  float32: number;
  int32: number;
  bool: boolean;
  complex64: number;
  string: string;
}

/** Values on the host that can be set one at a time, and then made into a tensor. */
export class TensorBuffer<R extends Rank = Rank, D extends DataType = 'float32'> {
  readonly shape: ShapeMap[R];
  readonly dtype: D;
  readonly size: number;
  /** The strides of all axes but the last, whose stride is 1. */
  readonly strides: number[];
  /** In row-major order. */
  values: DataTypeMap[D];

  constructor(shape: Readonly<ShapeMap[R]>, dtype: D, values?: DataTypeMap[D]) {
    checkShape(shape);
    if (!isDataType(dtype)) fail(`${describeValue(dtype)} is not a dtype`);
    if (dtype === 'complex64') fail('a buffer cannot hold complex64. Use one for each part, and complex().');
    this.shape = shape.slice() as ShapeMap[R];
    this.dtype = dtype;
    this.size = sizeFromShape(shape);
    this.strides = stridesOf(shape).slice(0, -1);
    if (values != null && values.length !== this.size) {
      fail(`shape [${shape}] needs ${this.size} values, but found ${values.length}`);
    }
    this.values = values ?? (blankValues(dtype, this.size) as DataTypeMap[D]);
  }

  get rank(): number {
    return this.shape.length;
  }

  /** Sets the element at a location: one index for each axis. */
  set(value: ElementMap[D], ...location: number[]): void {
    (this.values as unknown[])[this.checkedIndex(location)] = value;
  }

  get(...location: number[]): ElementMap[D] {
    return this.values[this.checkedIndex(location)] as ElementMap[D];
  }

  /** The place in `values` of a location. */
  locToIndex(location: readonly number[]): number {
    let index = 0;
    for (let axis = 0; axis < this.rank; axis++) index = index * this.shape[axis] + location[axis];
    return index;
  }

  /** The location of a place in `values`. */
  indexToLoc(index: number): number[] {
    return this.shape.map((size, axis) => Math.floor(index / (this.strides[axis] ?? 1)) % size);
  }

  /** A tensor with a copy of the present values. */
  toTensor(): Tensor<R> {
    const dtype = this.dtype as DeviceDataType | 'string';
    return fromValues(flatten(this.values, [this.size], dtype), this.shape, dtype) as Tensor<R>;
  }

  private checkedIndex(location: number[]): number {
    // The only element of a buffer needs no location, and that of a scalar also answers to 0.
    if (this.size === 1 && location.length <= 1 && !location[0]) return 0;
    let inside = location.length === this.rank;
    for (let axis = 0; inside && axis < this.rank; axis++) {
      inside = Number.isInteger(location[axis]) && location[axis] >= 0 && location[axis] < this.shape[axis];
    }
    if (!inside) throw new Error(`A buffer of shape [${this.shape}] has no element at [${location}].`);
    return this.locToIndex(location);
  }
}

function blankValues(dtype: DataType, size: number): DataTypeMap[DataType] {
  return dtype === 'string' ? new Array<string>(size).fill('') : new ARRAY_OF[dtype as DeviceDataType](size);
}

/**
 * A buffer of zeros, or one over the given values.
 * @example
 * const pixels = buffer([2, 2]);
 * pixels.set(5, 0, 1);
 * pixels.toTensor().print(); // [[0, 5], [0, 0]]
 */
export const buffer = publicOp(
  'buffer',
  <R extends Rank, D extends DataType = 'float32'>(
    shape: Readonly<ShapeMap[R]>,
    dtype?: D,
    values?: DataTypeMap[D],
  ): TensorBuffer<R, D> => new TensorBuffer<R, D>(shape, dtype ?? ('float32' as D), values),
);
