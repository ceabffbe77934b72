// From the little-endian numbers of a file to the dtypes that tensors have.
import type { NumericDataType, TypedArray } from '@isotensor/core';

interface Layout {
  readonly dtype: NumericDataType;
  readonly bytes: number;
  /** Gets a buffer of its own, and so an aligned one. */
  readonly decode: (buffer: ArrayBuffer) => TypedArray;
}

let halves: Float32Array | undefined;

/** The value of each float16, by its bits. */
function halfValues(): Float32Array {
  const table = new Float32Array(2 ** 16);
  for (let exponent = 0; exponent < 32; exponent++) {
    const [lead, unit] = exponent ? [1024, 2 ** (exponent - 25)] : [0, 2 ** -24];
    for (let fraction = 0, bits = exponent << 10; fraction < 1024; fraction++, bits++) {
      table[bits] = exponent < 31 ? (lead + fraction) * unit : fraction ? NaN : Infinity;
      table[bits | 0x8000] = -table[bits];
    }
  }
  return table;
}

function fromHalves(buffer: ArrayBuffer): Float32Array {
  const table = (halves ??= halfValues());
  const stored = new Uint16Array(buffer);
  const values = new Float32Array(stored.length);
  for (let i = 0; i < stored.length; i++) values[i] = table[stored[i]];
  return values;
}

/** Values beyond int32 mostly mean "to the end", as in a slice. Clamping keeps that meaning. */
export function clampToInt32(value: number | bigint): number {
  return Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, Number(value)));
}

/** The arrays in which `toInt32s` had to clamp a value. Most uses of them must be refused. */
export const clamped = new WeakSet<object>();

export function toInt32s(stored: ArrayLike<number | bigint>): Int32Array {
  const values = Int32Array.from(stored, clampToInt32);
  if (values.some((value, i) => value !== Number(stored[i]))) clamped.add(values);
  return values;
}

function smallInts(Stored: {
  new (buffer: ArrayBuffer): ArrayLike<number>;
  BYTES_PER_ELEMENT: number;
}): Layout {
  return {
    dtype: 'int32',
    bytes: Stored.BYTES_PER_ELEMENT,
    decode: (buffer) => new Int32Array(new Stored(buffer)),
  };
}

export const STORED_TYPES = {
  float32: { dtype: 'float32', bytes: 4, decode: (buffer) => new Float32Array(buffer) },
  float64: { dtype: 'float32', bytes: 8, decode: (buffer) => new Float32Array(new Float64Array(buffer)) },
  float16: { dtype: 'float32', bytes: 2, decode: fromHalves },
  bfloat16: {
    dtype: 'float32',
    bytes: 2,
    decode: (buffer) =>
      new Float32Array(new Uint32Array(new Uint16Array(buffer)).map((bits) => bits << 16).buffer),
  },
  int8: smallInts(Int8Array),
  uint8: smallInts(Uint8Array),
  int16: smallInts(Int16Array),
  uint16: smallInts(Uint16Array),
  int32: { dtype: 'int32', bytes: 4, decode: (buffer) => new Int32Array(buffer) },
  int64: {
    dtype: 'int32',
    bytes: 8,
    decode: (buffer) => toInt32s(new BigInt64Array(buffer)),
  },
  uint32: {
    dtype: 'int32',
    bytes: 4,
    decode: (buffer) => toInt32s(new Uint32Array(buffer)),
  },
  uint64: {
    dtype: 'int32',
    bytes: 8,
    decode: (buffer) => toInt32s(new BigUint64Array(buffer)),
  },
  complex128: {
    dtype: 'complex64',
    bytes: 16,
    decode: (buffer) => new Float32Array(new Float64Array(buffer)),
  },
  bool: {
    dtype: 'bool',
    bytes: 1,
    decode: (buffer) => new Uint8Array(buffer).map((byte) => Number(byte !== 0)),
  },
  complex64: { dtype: 'complex64', bytes: 8, decode: (buffer) => new Float32Array(buffer) },
} satisfies Record<string, Layout>;

export type StoredType = keyof typeof STORED_TYPES;

/** Most of a model is aligned float32, which needs no copy. So the result must not be changed, or kept. */
export function decodeNumbers(type: StoredType, bytes: Uint8Array): TypedArray {
  if (type === 'float32' && bytes.byteOffset % 4 === 0)
    return new Float32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  return STORED_TYPES[type].decode(new Uint8Array(bytes).buffer);
}
