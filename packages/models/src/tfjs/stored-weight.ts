import type { DataType, TypedArray } from '@isotensor/core';
import { inContext } from '../error-context';
import { decodeNumbers, STORED_TYPES, type StoredType } from '../stored-numbers';
import { checkedSize } from '../model-data';
import { viewOf } from '../tensor-files/bytes';
import { field } from '../tensorflow/graph-def';

/** An entry of a weights manifest. */
export interface StoredWeight {
  readonly name: string;
  readonly shape: readonly number[];
  readonly dtype: DataType;
  /** How many bytes it takes from the start of `rest`. That may be more than there are. */
  readonly byteLength: (rest: Uint8Array) => number;
  readonly decode: (bytes: Uint8Array) => TypedArray | Uint8Array[];
}

type Encoding = Pick<StoredWeight, 'dtype' | 'byteLength' | 'decode'>;

/** Each string is its length, as a uint32, and then its bytes. */
function strings(count: number): Encoding {
  const walk = (bytes: Uint8Array, visit?: (text: Uint8Array) => void): number => {
    const view = viewOf(bytes);
    let end = 0;
    for (let i = 0; i < count; i++) {
      const start = end + 4;
      if (start > bytes.length) return start;
      end = start + view.getUint32(end, true);
      visit?.(bytes.subarray(start, end));
    }
    return end;
  };
  const decode = (bytes: Uint8Array): Uint8Array[] => {
    const texts: Uint8Array[] = [];
    walk(bytes, (text) => texts.push(text));
    return texts;
  };
  return { dtype: 'string', byteLength: (rest) => walk(rest), decode };
}

function plain(type: string, count: number): Encoding {
  if (!Object.hasOwn(STORED_TYPES, type)) throw new Error(`its dtype ${type} is not supported`);
  const { dtype, bytes } = STORED_TYPES[type as StoredType];
  return { dtype, byteLength: () => count * bytes, decode: (own) => decodeNumbers(type as StoredType, own) };
}

function quantized(dtype: string, quantization: unknown, count: number): Encoding {
  const [type, scale, min] = ['dtype', 'scale', 'min'].map((name) => field(quantization, name));
  if (type === 'float16' && dtype === 'float32') return plain(type, count);
  if ((type !== 'uint8' && type !== 'uint16') || (dtype !== 'float32' && dtype !== 'int32')) {
    throw new Error(`${dtype} that is quantised to ${type} is not supported`);
  }
  if (typeof scale !== 'number' || typeof min !== 'number')
    throw new Error('its quantisation needs a scale and a min');
  const decode = (bytes: Uint8Array): TypedArray => {
    const levels = decodeNumbers(type, bytes);
    if (dtype === 'int32') return levels.map((level) => Math.round(level * scale + min));
    const values = new Float32Array(count);
    for (let i = 0; i < count; i++) values[i] = levels[i] * scale + min;
    return values;
  };
  return { ...plain(type, count), dtype, decode };
}

export function storedWeight(entry: unknown): StoredWeight {
  const [name, shape, dtype, quantization] = ['name', 'shape', 'dtype', 'quantization'].map((key) =>
    field(entry, key),
  );
  if (typeof name !== 'string') throw new Error('a weight in weightsManifest has no name');
  try {
    const [count, type] = [checkedSize(shape), String(dtype)];
    const encoding = quantization
      ? quantized(type, quantization, count)
      : type === 'string'
        ? strings(count)
        : plain(type, count);
    return { name, shape: shape as number[], ...encoding };
  } catch (cause) {
    throw inContext(`the weight '${name}'`, cause);
  }
}
