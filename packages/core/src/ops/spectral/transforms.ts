import { attr } from '../../definition/attr';
import { publicOp } from '../../engine/public-op';
import type { DataType } from '../../tensor/dtype';
import { fromValues, type TensorInput, toTensor } from '../../tensor/make';
import { checkShape } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { zeros } from '../creation';
import { mul } from '../elementwise';
import { checkAmount, MAX_HOST_NUMBERS } from '../limits';
import { run } from '../lowering';
import { pad, slice, stack } from '../movement';
import { reshape } from '../views';
import { lastLengths, toComplex, toPlanes, transformPlanes } from './fourier';

type Lengths = readonly number[];

function complexTransform(name: string): (input: Tensor) => Tensor {
  return publicOp(name, (input: Tensor) => run(name.toUpperCase(), { input: toTensor(input, 'input') }));
}

/**
 * The discrete Fourier transform of complex numbers along the last axis. Any length takes n log n time.
 * @example fft(complex([1, 2], [0, 0])).print(); // [3 + 0j, -1 + 0j]
 */
export const fft = complexTransform('fft');

/**
 * The inverse of `fft`.
 * @example ifft(complex([3, -1], [0, 0])).print(); // [1 + 0j, 2 + 0j]
 */
export const ifft = complexTransform('ifft');

/**
 * The discrete Fourier transform of complex numbers along the last two axes.
 * @example real(fft2d(complex([[1, 2], [3, 4]], zeros([2, 2])))).print(); // [[10, -2], [-4, 0]]
 */
export const fft2d = complexTransform('fft2d');

/**
 * The inverse of `fft2d`.
 * @example real(ifft2d(complex([[10, -2], [-4, 0]], zeros([2, 2])))).print(); // [[1, 2], [3, 4]]
 */
export const ifft2d = complexTransform('ifft2d');

/** Cuts the last axes to these lengths, or pads them with zeros. */
export function fitted(x: Tensor, lengths: Lengths, padding = 0): Tensor {
  const shape = [...x.shape.slice(0, -lengths.length), ...lengths];
  const kept = shape.map((length, axis) => Math.min(length, x.shape[axis]));
  const added = shape.map((length, axis): [number, number] => [0, length - kept[axis]]);
  const cut = kept.some((length, axis) => length < x.shape[axis])
    ? slice(
        x,
        shape.map(() => 0),
        kept,
      )
    : x;
  return added.some(([, after]) => after > 0) ? pad(cut, added, padding) : cut;
}

/** The rest of the spectrum of a real signal mirrors this many frequencies. */
const binsOf = (length: number): number => length && Math.floor(length / 2) + 1;

function operand(input: TensorInput, dtype: DataType, count: number, lengths?: Lengths): [Tensor, number[]] {
  const x = toTensor(input, 'input', 'float32');
  attr.oneOf([dtype]).check('the dtype of input', x.dtype);
  const present = lastLengths(x, count);
  if (lengths != null) {
    attr.ints().atLeast(0).check('fftLength', lengths);
    attr.oneOf([count]).check('the number of lengths in fftLength', lengths.length);
    checkShape([2, ...x.shape.slice(0, -count).map((length) => length || 1), ...lengths]);
    checkAmount(2 * Math.max(...lengths), MAX_HOST_NUMBERS, 'numbers in a line');
  }
  return [x, present];
}

function fromReal(input: TensorInput, count: number, given?: Lengths): Tensor {
  const [x, present] = operand(input, 'float32', count, given);
  const lengths = given ?? present;
  const signal = fitted(x, lengths);
  const spectrum = transformPlanes(stack([signal, zeros(signal.shape)]), -1, false);
  const half = fitted(spectrum, [binsOf(lengths[count - 1])]);
  return toComplex(count > 1 ? transformPlanes(half, -2, false) : half);
}

function toReal(input: Tensor, count: number, given?: Lengths): Tensor {
  const [z, present] = operand(input, 'complex64', count, given);
  const presentBins = present[count - 1];
  const lengths = given ?? present.with(-1, presentBins > 1 ? 2 * (presentBins - 1) : presentBins);
  const length = lengths[count - 1];
  const bins = binsOf(length);
  const planes = fitted(toPlanes(z), lengths.with(-1, bins));
  const half = count > 1 ? transformPlanes(planes, -2, true) : planes;
  // A frequency and its mirror image add the same to the real part, so the first may stand for both.
  const copies = new Float32Array(bins).map((_, bin) => (bin === 0 || 2 * bin === length ? 1 : 2));
  const signal = transformPlanes(
    fitted(mul(half, fromValues(copies, [bins], 'float32')), [length]),
    -1,
    true,
  );
  return reshape(slice(signal, 0, 1), signal.shape.slice(1));
}

const listed = (length?: number): Lengths | undefined => (length == null ? undefined : [length]);

/**
 * The first `floor(fftLength / 2) + 1` frequencies of real signals along the last axis, which is first cut
 * or padded with zeros to `fftLength`.
 * @example rfft([1, 2, 3, 4]).print(); // [10 + 0j, -2 + 2j, -2 + 0j]
 */
export const rfft = publicOp('rfft', (input: TensorInput, fftLength?: number): Tensor =>
  fromReal(input, 1, listed(fftLength)),
);

/**
 * The inverse of `rfft`. From n frequencies come `2 * (n - 1)` numbers, so an odd length needs `fftLength`.
 * @example irfft(rfft([1, 2, 3]), 3).print(); // [1, 2, 3]
 */
export const irfft = publicOp('irfft', (input: Tensor, fftLength?: number): Tensor =>
  toReal(input, 1, listed(fftLength)),
);

/**
 * As `rfft`, along the last two axes. Only the last one is halved.
 * @example real(rfft2d([[1, 2], [3, 4]])).print(); // [[10, -2], [-4, 0]]
 */
export const rfft2d = publicOp(
  'rfft2d',
  (input: TensorInput, fftLength?: readonly [number, number]): Tensor => fromReal(input, 2, fftLength),
);

/**
 * The inverse of `rfft2d`.
 * @example irfft2d(rfft2d([[1, 2], [3, 4]])).print(); // [[1, 2], [3, 4]]
 */
export const irfft2d = publicOp('irfft2d', (input: Tensor, fftLength?: readonly [number, number]): Tensor =>
  toReal(input, 2, fftLength),
);
