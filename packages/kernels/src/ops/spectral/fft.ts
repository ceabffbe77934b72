import { enclosingPowerOfTwo, type Tensor, type TensorSpec } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { checkShape, PlanarFFT } from '@isotensor/core/internal';
import { currentDevice } from '../../device';
import { defineKernel } from '../../kernel';
import { float, type Float, guarded, int, select } from '../../language';
import { param, portable, viewOf } from '../../portable';
import { type Problems, scheduled, type Solver } from '../../schedules';
import { withoutWorkgroups } from '../../without-workgroups';
import { filled } from '../creation/fill';
import { chirp, productPlane, twiddles } from './phasors';
import { radicesOf, stockham } from './stockham';

/** Complex products of lines [2, outer, length, inner] with `factors`, cut or padded with zeros to the grid. */
const modulate = portable(
  'fftModulate',
  { x: param.floatTensor, factors: param.floatTensor },
  ({ x, factors }, { at: [plane, line, k, inner = int(0)] }) => {
    const product = (): Float =>
      productPlane(
        plane,
        (part) => x.at(part, line, k, inner),
        (part) => factors.at(part, k),
      );
    return guarded(k.lt(x.shape[2]), product, float(0));
  },
);

/** The conjugate of a chirp, around a circle in both directions from 0. */
const mirrorChirp = portable('fftChirp', { x: param.floatTensor }, ({ x }, { at: [plane, k], shape }) => {
  const distance = k.min(shape[1].sub(k));
  const value = guarded(distance.lt(x.shape[1]), () => x.at(plane, distance), float(0));
  return select(plane.eq(0), value, value.neg());
});

/** Bluestein's algorithm: since 2jk = j² + k² - (k - j)², a transform of any length is a convolution with a chirp. */
function bluestein({ x, outer, length, inner, inverse, scale }: Problems['fft'], output: TensorSpec): Tensor {
  const size = enclosingPowerOfTwo(2 * length - 1);
  const padded: TensorSpec = { shape: [2, outer, size, inner], dtype: 'float32' };
  checkShape(padded.shape);
  const times = (lines: Tensor, factors: Tensor, from: number, to: number, result = padded): Tensor => {
    const grid = [2, outer, to, ...(inner > 1 ? [inner] : [])];
    const product = modulate(result, { x: viewOf(lines, [2, outer, from, inner]), factors }, grid);
    if (lines !== x) lines.dispose();
    return product;
  };
  const transform = (lines: Tensor, options: Partial<Problems['fft']>): Tensor => {
    const result = fft({ x: lines, outer, length: size, inner, inverse: false, scale: 1, ...options }, lines);
    lines.dispose();
    return result;
  };
  const factors = chirp(length, inverse ? 1 : -1);
  const taps = mirrorChirp({ shape: [2, size], dtype: 'float32' }, { x: factors });
  const filter = transform(taps, { outer: 1, inner: 1, scale: scale / size });
  const spectrum = transform(times(x, factors, length, size), {});
  const convolved = transform(times(spectrum, filter, size, size), { inverse: true });
  return times(convolved, factors, size, length, output);
}

const fft: Solver<'fft'> = scheduled('fft', (problem, output) => {
  if (problem.x.size === 0) return filled(output, 0);
  const radices = radicesOf(problem.length);
  if (!radices) return bluestein(problem, output);
  const passes = currentDevice().hasWorkgroups ? stockham : withoutWorkgroups.stockham;
  return passes(problem, radices, twiddles(problem.length, problem.inverse ? 1 : -1), output);
});

defineKernel(PlanarFFT, ({ x }, { axis, inverse, scale }, output) => {
  const [outer, inner] = [x.shape.slice(1, axis), x.shape.slice(axis + 1)].map(sizeFromShape);
  return fft({ x, outer, length: x.shape[axis], inner, inverse, scale }, output);
});
