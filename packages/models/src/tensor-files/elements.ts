// The numbers that tensor files hold. Unlike a graph's constants they are data, so none is ever clamped.
import type { NumericDataType, TypedArray } from '@isotensor/core';
import { STORED_TYPES, type StoredType } from '../stored-numbers';

export interface ElementType {
  readonly dtype: NumericDataType;
  readonly bytes: number;
  /** Gets little-endian bytes in a buffer of its own. */
  readonly decode: (buffer: ArrayBuffer) => TypedArray;
}

function wideInts(Stored: {
  new (buffer: ArrayBuffer): ArrayLike<number | bigint>;
  BYTES_PER_ELEMENT: number;
}): ElementType {
  const decode = (buffer: ArrayBuffer): Int32Array => {
    const stored = new Stored(buffer);
    const values = new Int32Array(stored.length);
    for (let i = 0; i < values.length; i++) {
      const value = Number(stored[i]);
      if (value !== (value | 0)) throw new Error(`element ${i} is ${stored[i]}, which does not fit in int32`);
      values[i] = value;
    }
    return values;
  };
  return { dtype: 'int32', bytes: Stored.BYTES_PER_ELEMENT, decode };
}

/** @param special the value of the seven bits after the sign, where they do not stand for a finite number. */
function float8(fractionBits: number, special: (bits: number) => number | undefined): ElementType {
  const [one, bias] = [2 ** fractionBits, 2 ** (6 - fractionBits) - 1];
  const magnitude = (bits: number): number => {
    const [exponent, fraction] = [bits >> fractionBits, (bits % one) / one];
    return special(bits) ?? (exponent ? 1 + fraction : 2 * fraction) * 2 ** (exponent - bias);
  };
  const decode = (buffer: ArrayBuffer): Float32Array => {
    const table = new Float32Array(256).map((_, byte) => (byte >> 7 ? -1 : 1) * magnitude(byte & 127));
    return new Float32Array(new Uint8Array(buffer)).map((byte) => table[byte]);
  };
  return { dtype: 'float32', bytes: 1, decode };
}

export const ELEMENTS: Record<StoredType | 'float8e4m3' | 'float8e5m2', ElementType> = {
  ...STORED_TYPES,
  uint32: wideInts(Uint32Array),
  int64: wideInts(BigInt64Array),
  uint64: wideInts(BigUint64Array),
  float8e4m3: float8(3, (bits) => (bits === 127 ? NaN : undefined)),
  float8e5m2: float8(2, (bits) => (bits > 124 ? NaN : bits === 124 ? Infinity : undefined)),
};
