import type { TypedArray } from '@isotensor/core';
import type { WeightsManifestEntry } from './types';

/** How the numbers of a weight are stored. Complex ones alternate their real and imaginary parts. */
export interface Encoding {
  readonly bytesEach: number;
  decode(stored: ArrayBuffer): TypedArray;
}

const PLAIN = new Map<string, Encoding>([
  ['float32', { bytesEach: 4, decode: (stored) => new Float32Array(stored) }],
  ['int32', { bytesEach: 4, decode: (stored) => new Int32Array(stored) }],
  ['bool', { bytesEach: 1, decode: (stored) => new Uint8Array(stored) }],
  ['complex64', { bytesEach: 8, decode: (stored) => new Float32Array(stored) }],
]);

const HALF_EXPONENT = 0x7c00;
const HALF_BIAS_GAP = 2 ** (127 - 15);

/** Gives a function from the bits of float16 numbers to their values. */
export function getFloat16Decoder(): (buffer: Uint16Array) => Float32Array {
  return (halves) => {
    const values = new Float32Array(halves.length);
    const bits = new Uint32Array(values.buffer);
    // The fields move to their places in a float32. A product then mends the bias, of subnormal numbers too.
    for (let i = 0; i < halves.length; i++) {
      const half = halves[i];
      const isFinite = (half & HALF_EXPONENT) !== HALF_EXPONENT;
      bits[i] = ((half & 0x8000) << 16) | ((half & 0x7fff) << 13) | (isFinite ? 0 : 0x7f800000);
      values[i] *= HALF_BIAS_GAP;
    }
    return values;
  };
}

/** Throws for an entry that cannot be decoded. Strings have no encoding of this kind. */
export function encodingOf({ name, dtype, quantization }: WeightsManifestEntry): Encoding {
  const refuse = (reason: string): never => {
    throw new Error(`the weight '${name}' cannot be decoded: ${reason}`);
  };
  if (!quantization) return PLAIN.get(dtype) ?? refuse(`its dtype ${dtype} is not supported`);
  const { dtype: type, scale, min } = quantization;
  if (type === 'float16' && dtype === 'float32') {
    return { bytesEach: 2, decode: (stored) => getFloat16Decoder()(new Uint16Array(stored)) };
  }
  if ((type !== 'uint8' && type !== 'uint16') || (dtype !== 'float32' && dtype !== 'int32')) {
    return refuse(`${dtype} cannot be stored as ${type}`);
  }
  if (typeof scale !== 'number' || typeof min !== 'number') return refuse(`${type} needs a scale and a min`);
  const Levels = type === 'uint8' ? Uint8Array : Uint16Array;
  const decode = (stored: ArrayBuffer): TypedArray => {
    const levels = new Levels(stored);
    if (dtype === 'int32') return Int32Array.from(levels, (level) => Math.round(level * scale + min));
    const values = new Float32Array(levels.length);
    for (let i = 0; i < values.length; i++) values[i] = levels[i] * scale + min;
    return values;
  };
  return { bytesEach: Levels.BYTES_PER_ELEMENT, decode };
}
