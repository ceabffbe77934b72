// TensorFlow's strings are bytes, and need not be UTF-8. Here each byte is one character of a JavaScript string.
import type { DataType, Tensor } from '@isotensor/core';
import { fromValues, type Shape, stringBytes } from '@isotensor/core/backend';
import { BEYOND_INT32 } from './integer-types';

/** A call takes only so many arguments. */
const CHUNK = 4096;

export function toByteString(bytes: Uint8Array): string {
  let text = '';
  for (let at = 0; at < bytes.length; at += CHUNK)
    text += String.fromCharCode(...bytes.subarray(at, at + CHUNK));
  return text;
}

export function fromByteString(text: string): Uint8Array {
  return new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));
}

export function byteStringsOf(tensor: Tensor): string[] {
  if (tensor.dtype !== 'string') throw new Error(`expected strings, but found ${tensor.dtype}`);
  return stringBytes(tensor).map(toByteString);
}

export function stringTensor(texts: readonly string[], shape: Shape = [texts.length]): Tensor {
  return fromValues(texts.map(fromByteString), shape, 'string');
}

export function parseNumber(text: string, dtype: DataType): number {
  const spelled = text.trim().replace(/inf(inity)?$/i, 'Infinity');
  const value = spelled === '' ? NaN : Number(spelled);
  const isValid =
    dtype === 'int32' ? /^[-+]?\d+$/.test(spelled) : !Number.isNaN(value) || /^nan$/i.test(spelled);
  if (!isValid) throw new Error(`'${text.slice(0, 40)}' is not a number of type ${dtype}`);
  if (dtype === 'int32' && (value | 0) !== value) throw new Error(BEYOND_INT32);
  return value;
}
