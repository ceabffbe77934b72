import { type DataType, type Tensor, tidy, transpose, type TypedArray } from '@isotensor/core';
import { inContext, withContext } from '../error-context';
import { checkedSize, weightTensor } from '../model-data';
import { asUint8Array, type Bytes, checkDataLength, checkWritable, joined } from './bytes';
import { ELEMENTS, type ElementType } from './elements';
import { encodeNpyHeader, splitNpy } from './npy-header';
import { decodeByteStrings, decodeUnicodeStrings, encodeStrings } from './npy-strings';

const NUMBERS = new Map<string, ElementType>(
  Object.entries({
    b1: ELEMENTS.bool,
    i1: ELEMENTS.int8,
    i2: ELEMENTS.int16,
    i4: ELEMENTS.int32,
    i8: ELEMENTS.int64,
    u1: ELEMENTS.uint8,
    u2: ELEMENTS.uint16,
    u4: ELEMENTS.uint32,
    u8: ELEMENTS.uint64,
    f2: ELEMENTS.float16,
    f4: ELEMENTS.float32,
    f8: ELEMENTS.float64,
    c8: ELEMENTS.complex64,
    c16: ELEMENTS.complex128,
  }),
);

const WRITTEN_AS = { float32: '<f4', int32: '<i4', bool: '|b1', complex64: '<c8' };

interface Encoding {
  readonly dtype: DataType;
  readonly bytes: number;
  /** How many bytes the byte order applies to. */
  readonly word: number;
  readonly decode: (buffer: ArrayBuffer) => TypedArray | Uint8Array[];
}

function encodingOf(descr: string): Encoding {
  const type = descr.replace(/^[<>|=]/, '');
  const numbers = NUMBERS.get(type);
  if (numbers) return { ...numbers, word: numbers.bytes / (numbers.dtype === 'complex64' ? 2 : 1) };
  if (/^[SU][1-9]\d{0,8}$/.test(type)) {
    const width = Number(type.slice(1));
    const [word, decode] = type[0] === 'S' ? [1, decodeByteStrings] : [4, decodeUnicodeStrings];
    return { dtype: 'string', bytes: word * width, word, decode: (buffer) => decode(buffer, width) };
  }
  const problem =
    type[0] === 'O' ? 'it holds pickled Python objects' : `its dtype is ${JSON.stringify(descr)}`;
  throw new Error(`${problem}. Only numbers, truth values and strings are read: convert it with astype.`);
}

function swapBytes(bytes: Uint8Array, word: number): void {
  for (let start = 0; start < bytes.length; start += word) {
    for (let low = start, high = start + word - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

export function npyToTensor(bytes: Bytes): Tensor {
  const { header, data } = splitNpy(asUint8Array(bytes));
  const { dtype, bytes: elementBytes, word, decode } = encodingOf(header.descr);
  checkDataLength(data.length, checkedSize(header.shape) * elementBytes);
  const own = data.slice();
  if (header.descr[0] === '>') swapBytes(own, word);
  const stored = (shape: readonly number[]): Tensor =>
    weightTensor({ shape, dtype, values: () => decode(own.buffer) });
  return header.fortranOrder
    ? tidy(() => transpose(stored([...header.shape].reverse())))
    : stored(header.shape);
}

export async function tensorToNpy(tensor: Tensor): Promise<Uint8Array<ArrayBuffer>> {
  checkWritable(tensor);
  const { dtype, shape } = tensor;
  const bytes = await tensor.bytes();
  const { descr, data } =
    dtype === 'string'
      ? encodeStrings(bytes as Uint8Array[])
      : { descr: WRITTEN_AS[dtype], data: bytes as Uint8Array };
  return joined([encodeNpyHeader(descr, shape), data]);
}

/**
 * The tensor in a NumPy `.npy` file. Floats become float32, and integers int32 if they fit.
 * @example decodeNpy(await encodeNpy(tensor([1, 2]))).print(); // [1, 2]
 */
export function decodeNpy(bytes: Bytes): Tensor {
  return withContext('decodeNpy', () => npyToTensor(bytes));
}

/**
 * The bytes of a `.npy` file that holds a tensor.
 * @example const blob = new Blob([await encodeNpy(tensor([1, 2]))]);
 */
export async function encodeNpy(tensor: Tensor): Promise<Uint8Array<ArrayBuffer>> {
  return tensorToNpy(tensor).catch((cause) => Promise.reject(inContext('encodeNpy', cause)));
}
