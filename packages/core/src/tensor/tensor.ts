/// <reference lib="esnext.disposable" preserve="true" />
import type { DataId } from '../engine/backend-interface';
import { fail } from '../engine/errors';
import { observers } from '../engine/hooks';
import { COPY, thisCopy } from '../engine/installation';
import type { DataType, DataTypeMap, NumericDataType, TypedArray } from './dtype';
import { formatTensor } from './format';
import { decodeString, nest } from './host-data';
import type { ArrayMap, Rank, ShapeMap } from './rank';
import { type Shape, sizeFromShape, stridesOf } from './shape';
import { type Storage, type StoredValues, usage } from './storage';

/** What shape inference knows of a tensor. */
export interface TensorSpec {
  readonly shape: Shape;
  readonly dtype: DataType;
}

/** What a kernel may return in place of a tensor. */
export interface TensorInfo extends TensorSpec {
  readonly dataId: DataId;
}

// Where `using` is not native, compilers look for this registered symbol.
const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

let nextId = 0;

/** Ids rise, so every tensor that is yet to be made has this one or a higher one. */
export function nextTensorId(): number {
  return nextId;
}

/** An immutable array of any rank. Its values stay on a backend until it is disposed. */
export class Tensor<R extends Rank = Rank> {
  readonly id: number = nextId++;
  readonly shape: ShapeMap[R];
  readonly dtype: DataType;
  /** The number of elements. */
  readonly size: number;
  /** Whether scopes leave it alone. See `keep`. */
  kept = false;
  /** @internal `undefined` once disposed. */
  storage: Storage | undefined;
  /** @internal Names the value on a tape. The copies that a tape saves share it. */
  valueId: number = this.id;

  /** @internal */
  constructor(storage: Storage, shape: Shape) {
    this.shape = shape.slice() as ShapeMap[R];
    this.dtype = storage.dtype;
    this.size = sizeFromShape(shape);
    this.storage = storage;
    storage.retain();
    usage.numTensors++;
    for (let i = 0; i < observers.length; i++) observers[i].created?.(this);
  }

  get rank(): number {
    return this.shape.length;
  }

  get rankType(): R {
    return (this.rank < 5 ? String(this.rank) : 'higher') as R;
  }

  /** The strides of all axes but the last, whose stride is 1. */
  get strides(): number[] {
    return stridesOf(this.shape).slice(0, -1);
  }

  get dataId(): DataId {
    return storageOf(this).dataId;
  }

  get isDisposed(): boolean {
    return this.storage === undefined;
  }

  /** A copy of the values in row-major order. Complex values alternate their real and imaginary parts. */
  async data<D extends DataType = NumericDataType>(): Promise<DataTypeMap[D]> {
    return decoded(await storageOf(this).read()) as DataTypeMap[D];
  }

  /** As `data`, but blocks until a GPU has finished. */
  dataSync<D extends DataType = NumericDataType>(): DataTypeMap[D] {
    return decoded(storageOf(this).readSync()) as DataTypeMap[D];
  }

  /** The values as nested arrays. */
  async array(): Promise<ArrayMap[R]> {
    return nested(this, await this.data());
  }

  /** As `array`, but blocks until a GPU has finished. */
  arraySync(): ArrayMap[R] {
    return nested(this, this.dataSync());
  }

  /** The bytes of the values; for strings, the UTF-8 bytes of each. */
  async bytes(): Promise<Uint8Array[] | Uint8Array> {
    const values = await storageOf(this).read();
    if (Array.isArray(values)) return values.map((text) => text.slice());
    return new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  }

  /** The values as text. Long axes show only their ends. `verbose` adds the dtype and the shape. */
  toString(verbose = false): string {
    return formatTensor(this.dataSync(), this.shape, this.dtype, verbose);
  }

  /** What a log shows of a tensor. The values may be on a GPU, and are not read. */
  toJSON(): { shape: number[]; dtype: DataType; isDisposed: boolean } {
    return { shape: this.shape, dtype: this.dtype, isDisposed: this.isDisposed };
  }

  /** Frees the values, unless another tensor shares them. Disposing twice does nothing. */
  dispose(): void {
    const { storage } = this;
    if (storage === undefined) return;
    this.storage = undefined;
    usage.numTensors--;
    storage.release();
    for (let i = 0; i < observers.length; i++) observers[i].disposed?.(this);
  }

  throwIfDisposed(): void {
    storageOf(this);
  }
}

Tensor.prototype[DISPOSE] = function (this: Tensor): void {
  this.dispose();
};

Object.defineProperty(Tensor.prototype, COPY, { value: thisCopy });

// Node's console would otherwise follow `storage` to the backend and to every other tensor.
Object.defineProperty(Tensor.prototype, Symbol.for('nodejs.util.inspect.custom'), {
  value(this: Tensor): string {
    return `Tensor ${this.dtype} [${this.shape}]${this.isDisposed ? ', disposed' : ''}`;
  },
});

export function storageOf(tensor: Tensor): Storage {
  return tensor.storage ?? fail(`the ${tensor.dtype} tensor of shape [${tensor.shape}] is disposed`);
}

function decoded(values: StoredValues): TypedArray | string[] {
  return Array.isArray(values) ? values.map(decodeString) : values;
}

function nested<R extends Rank>({ shape, dtype }: Tensor<R>, values: TypedArray): ArrayMap[R] {
  const pairs = dtype === 'complex64';
  return nest(values, pairs ? [...shape.slice(0, -1), 2 * (shape.at(-1) ?? 1)] : shape) as ArrayMap[R];
}

export type NamedTensorMap = Record<string, Tensor>;

export type Scalar = Tensor<Rank.R0>;
export type Tensor1D = Tensor<Rank.R1>;
export type Tensor2D = Tensor<Rank.R2>;
export type Tensor3D = Tensor<Rank.R3>;
export type Tensor4D = Tensor<Rank.R4>;
export type Tensor5D = Tensor<Rank.R5>;
export type Tensor6D = Tensor<Rank.R6>;
