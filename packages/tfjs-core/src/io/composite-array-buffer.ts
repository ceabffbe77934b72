import type { TypedArray } from '@isotensor/core';

type Part = ArrayBuffer | ArrayBufferView;

/** The bytes of a buffer, or those that a view covers, without a copy. */
export function bytesOf(part: Part): Uint8Array {
  if (ArrayBuffer.isView(part)) return new Uint8Array(part.buffer, part.byteOffset, part.byteLength);
  // A number would be taken for a length, and anything else for an empty list.
  if (typeof part?.byteLength === 'number') return new Uint8Array(part);
  throw new Error(
    `expected an ArrayBuffer or a typed array, but found ${part === null ? 'null' : typeof part}`,
  );
}

/** Several buffers that are read as one. Together they may be longer than one buffer can be. */
export class CompositeArrayBuffer {
  readonly byteLength: number;
  private readonly parts: Uint8Array[];
  private readonly starts: number[] = [];

  /** A copy of all the bytes, in one buffer. */
  static join(buffers?: ArrayBuffer[] | ArrayBuffer): ArrayBuffer {
    return new CompositeArrayBuffer(buffers).slice();
  }

  constructor(buffers?: ArrayBuffer | ArrayBuffer[] | TypedArray | TypedArray[]) {
    this.parts = [buffers ?? []].flat().map(bytesOf);
    let length = 0;
    for (const part of this.parts) {
      this.starts.push(length);
      length += part.length;
    }
    this.byteLength = length;
  }

  /** A copy of a range. Bounds are clamped, and so a negative one does not count from the end. */
  slice(start = 0, end = this.byteLength): ArrayBuffer {
    const [from, to] = [start, end].map((bound) => Math.min(Math.max(bound || 0, 0), this.byteLength));
    const copy = new Uint8Array(Math.max(to - from, 0));
    for (let i = this.partAt(from), done = 0; done < copy.length; i++) {
      const piece = this.parts[i].subarray(from + done - this.starts[i], to - this.starts[i]);
      copy.set(piece, done);
      done += piece.length;
    }
    return copy.buffer;
  }

  /** The last part that starts at or before `offset`. */
  private partAt(offset: number): number {
    let [low, high] = [0, this.starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

/** The same as `CompositeArrayBuffer.join`. */
export function concatenateArrayBuffers(buffers: ArrayBuffer[] | ArrayBuffer): ArrayBuffer {
  return CompositeArrayBuffer.join(buffers);
}

/** The bytes of arrays of the kinds that tensors give, back to back. */
export function concatenateTypedArrays(xs: TypedArray[]): ArrayBuffer {
  const isOfTensor = (x: TypedArray): boolean => /^(Float32|Int32|Uint8)Array$/.test(x?.[Symbol.toStringTag]);
  if (!Array.isArray(xs) || !xs.every(isOfTensor)) {
    throw new Error('concatenateTypedArrays: expected a list of Float32Array, Int32Array or Uint8Array');
  }
  return new CompositeArrayBuffer(xs).slice();
}
