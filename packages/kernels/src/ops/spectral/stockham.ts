// Stockham's FFT, which needs no reordering. Before a pass, a line is [done, rest]: `rest` interleaved transforms of
// length `done`. The pass joins them, `radix` at a time, into [radix * done, rest / radix].
import type { Tensor, TensorSpec } from '@isotensor/core';
import { float, int, select } from '../../language';
import { param, portable, viewOf } from '../../portable';
import type { Problems } from '../../schedules';
import { twiddles } from './phasors';

/** An element costs `radix` products a pass. With a larger prime than these, Bluestein's detour is cheaper. */
const RADICES = [13, 11, 7, 5, 3, 4, 2];

/** The radices that multiply to `length`, if there are any. */
export function radicesOf(length: number): number[] | undefined {
  const radices: number[] = [];
  for (const radix of RADICES) for (; length % radix === 0; length /= radix) radices.push(radix);
  // The passes before the last have longer vectors when the large radices come late.
  return length === 1 ? radices.sort((a, b) => a - b) : undefined;
}

const pass = portable(
  'fftPass',
  {
    x: param.floatTensor,
    roots: param.floatTensor,
    radix: param.constant<number>(),
    stride: param.int,
    scale: param.float,
  },
  ({ x, roots, radix, stride, scale }, { at: [plane, line, part, k, inner = int(0)], shape }) => {
    const length = roots.shape[1];
    const step = part.mulAdd(shape[3], k).mul(stride);
    const other = int(1).sub(plane);
    // A plane of a product is `own * cos ∓ other * sin`.
    let [straight, crossed, root] = [x.at(plane, line, k, 0, inner), float(0), int(0)];
    for (let term = 1; term < radix; term++) {
      const next = root.add(step);
      root = select(next.lt(length), next, next.sub(length));
      straight = x.at(plane, line, k, term, inner).mulAdd(roots.at(0, root), straight);
      crossed = x.at(other, line, k, term, inner).mulAdd(roots.at(1, root), crossed);
    }
    return crossed.mulAdd(select(plane.eq(0), -1, 1), straight).mul(scale);
  },
);

export function stockham(problem: Problems['fft'], radices: readonly number[], output: TensorSpec): Tensor {
  const { outer, length, inner, inverse } = problem;
  const roots = twiddles(length, inverse ? 1 : -1);
  let [{ x }, done] = [problem, 1];
  for (const radix of radices.length > 0 ? radices : [1]) {
    const stride = length / (done * radix);
    const width = stride * inner;
    const scale = stride === 1 ? problem.scale : 1;
    const source = viewOf(x, [2, outer, done, radix, width]);
    // The last axis of the grid makes the vectors, so it is left out where it has one element.
    const grid = [2, outer, radix, done, ...(width > 1 ? [width] : [])];
    const joined = pass(output, { x: source, roots, radix, stride, scale }, grid);
    if (x !== problem.x) x.dispose();
    [x, done] = [joined, done * radix];
  }
  return x;
}
