import { Tensor } from '@isotensor/core';

/** The contents of a file. */
export type Bytes = ArrayBuffer | ArrayBufferView;

export function asUint8Array(bytes: Bytes): Uint8Array {
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  // By its tag, since a buffer of another realm fails `instanceof`.
  if (/ArrayBuffer$/.test(bytes?.[Symbol.toStringTag])) return new Uint8Array(bytes);
  throw new Error('expected the bytes of a file, as a Uint8Array or an ArrayBuffer');
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function lengthOf(parts: readonly Uint8Array[]): number {
  return parts.reduce((total, { length }) => total + length, 0);
}

export function joined(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(lengthOf(parts));
  parts.reduce((offset, part) => (whole.set(part, offset), offset + part.length), 0);
  return whole;
}

export function checkDataLength(found: number, needed: number): void {
  if (found < needed) throw new Error(`it is cut short: it has ${found} of its ${needed} bytes of data`);
  if (found > needed) throw new Error(`it has ${found} bytes of data, but its header tells of ${needed}`);
}

export function checkWritable(tensor: Tensor): void {
  if (!(tensor instanceof Tensor)) throw new Error('expected a tensor');
  if (tensor.isDisposed) throw new Error('the tensor is disposed');
}
