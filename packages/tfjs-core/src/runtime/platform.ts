import { util } from '@isotensor/core';

export type NumberArray = Float32Array | Int32Array | Uint8Array | Uint8ClampedArray;

/** What the library asks of the place where it runs. */
export interface Platform {
  fetch(path: string, init?: RequestInit, options?: { isBinary?: boolean }): Promise<Response>;
  /** Milliseconds since some fixed moment. */
  now(): number;
  encode(text: string, encoding: string): Uint8Array;
  decode(bytes: Uint8Array, encoding: string): string;
  setTimeoutCustom?(callback: () => void, delay: number): void;
  isTypedArray(value: unknown): value is NumberArray;
}

const NUMBER_ARRAYS = ['Float32Array', 'Int32Array', 'Uint8Array', 'Uint8ClampedArray'];

/** By its tag, since an array of another realm, such as Jest's, fails `instanceof`. */
export function isNumberArray(value: unknown): value is NumberArray {
  return ArrayBuffer.isView(value) && NUMBER_ARRAYS.includes((value as NumberArray)[Symbol.toStringTag]);
}

/** Browsers and Node have the same standard functions for all of it. */
export const standardPlatform: Platform = {
  fetch: (path, init) => fetch(path, init),
  now: () => performance.now(),
  encode(text, encoding) {
    if (!/^utf-?8$/i.test(encoding)) throw new Error(`encode: only utf-8 is written, not '${encoding}'`);
    return util.encodeString(text);
  },
  decode: (bytes, encoding) => new TextDecoder(encoding).decode(bytes),
  setTimeoutCustom: (callback, delay) => void setTimeout(callback, delay),
  isTypedArray: isNumberArray,
};
