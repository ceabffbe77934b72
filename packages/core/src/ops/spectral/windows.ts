import { attr } from '../../definition/attr';
import { publicOp } from '../../engine/public-op';
import { fromValues } from '../../tensor/make';
import { checkShape } from '../../tensor/shape';
import type { Tensor1D } from '../../tensor/tensor';
import { checkAmount, MAX_HOST_NUMBERS } from '../limits';

/**
 * The least power of two that is at least `value`, or 0 for a value that is not positive.
 * @example console.log(enclosingPowerOfTwo(400)); // 512
 */
export function enclosingPowerOfTwo(value: number): number {
  let power = Number(value > 0);
  while (power > 0 && power < value) power *= 2;
  return power;
}

/**
 * The window `a - b * cos(phase)`. As in TensorFlow, one of even length is periodic, and one of odd length
 * symmetric.
 * @example cosineWindow(3, 0.6, 0.4).print(); // [0.2, 1, 0.2]
 */
export const cosineWindow = publicOp(
  'cosineWindow',
  (windowLength: number, a: number, b: number): Tensor1D => {
    checkShape([windowLength]);
    checkAmount(windowLength, MAX_HOST_NUMBERS, 'elements');
    attr.floats().check('a and b', [a, b]);
    const period = windowLength - (windowLength % 2);
    const values = new Float32Array(windowLength).map((_, i) =>
      period ? a - b * Math.cos((2 * Math.PI * i) / period) : 1,
    );
    return fromValues(values, [windowLength], 'float32') as Tensor1D;
  },
);

/**
 * A Hann window: the `cosineWindow` of 0.5 and 0.5.
 * @example signal.hannWindow(4).print(); // [0, 0.5, 1, 0.5]
 */
export const hannWindow = publicOp('hannWindow', (windowLength: number): Tensor1D =>
  cosineWindow(windowLength, 0.5, 0.5),
);

/**
 * A Hamming window: the `cosineWindow` of 0.54 and 0.46.
 * @example signal.hammingWindow(3).print(); // [0.08, 1, 0.08]
 */
export const hammingWindow = publicOp('hammingWindow', (windowLength: number): Tensor1D =>
  cosineWindow(windowLength, 0.54, 0.46),
);
