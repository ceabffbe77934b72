import { attr } from '../../definition/attr';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { checkShape } from '../../tensor/shape';
import type { Tensor, Tensor1D } from '../../tensor/tensor';
import { checkFlag, checkMinRank } from '../arguments';
import { range } from '../creation';
import { add, mul } from '../elementwise';
import { gather } from '../indexing';
import { reshape } from '../views';
import { fitted, rfft } from './transforms';
import { enclosingPowerOfTwo, hannWindow } from './windows';

/**
 * Cuts the last axis into frames that start `frameStep` apart: [..., samples] becomes [..., frames, frameLength].
 * With `padEnd`, frames that run past the end are filled up with `padValue`; without, they are left out.
 * @example signal.frame([1, 2, 3, 4, 5], 3, 2).print(); // [[1, 2, 3], [3, 4, 5]]
 */
export const frame = publicOp(
  'frame',
  (
    signal: TensorInput,
    frameLength: number,
    frameStep: number,
    padEnd: boolean = false,
    padValue: number = 0,
  ): Tensor => {
    const x = toTensor(signal, 'signal');
    const [length] = checkMinRank('signal', x.shape, 1).slice(-1);
    checkFlag('padEnd', padEnd);
    attr.int().atLeast(0).check('frameLength', frameLength);
    attr.int().atLeast(0).check('frameStep', frameStep);
    const starts = padEnd ? length : length - frameLength + 1;
    if (starts > 0 && frameStep === 0) fail('frameStep must be at least 1, but is 0');
    const count = starts > 0 ? Math.ceil(starts / frameStep) : 0;
    const shape = [...x.shape.slice(0, -1), count, frameLength];
    checkShape(shape);
    if (shape.includes(0)) return reshape(fitted(x, [0]), shape);
    const step = Math.min(frameStep, starts);
    const padded = fitted(x, [Math.max(length, (count - 1) * step + frameLength)], padValue);
    const offsets = reshape(range(0, starts, step, 'int32'), [count, 1]);
    return gather(padded, add(offsets, range(0, frameLength, 1, 'int32')), x.rank - 1);
  },
);

/**
 * The short-time Fourier transform along the last axis: the `rfft` of each `frame`, under a window. `fftLength` is
 * by default the power of two that holds a frame.
 * @example abs(signal.stft([1, 1, 1, 1, 1, 1], 4, 2)).print(); // [[2, 1, 0], [2, 1, 0]]
 */
export const stft = publicOp(
  'stft',
  (
    signal: TensorInput,
    frameLength: number,
    frameStep: number,
    fftLength?: number,
    windowFn: (length: number) => Tensor1D = hannWindow,
  ): Tensor => {
    const frames = mul(frame(signal, frameLength, frameStep), windowFn(frameLength));
    return rfft(frames, fftLength ?? enclosingPowerOfTwo(frameLength));
  },
);
