// Stockham's FFT, which needs no reordering. Before a pass, a line is [done, rest]: `rest` interleaved transforms of
// length `done`. The pass joins them, `radix` at a time, into [radix * done, rest / radix].
import type { Tensor, TensorSpec } from '@isotensor/core';
import { float, int, select } from '../../language';
import { param, portable, viewOf } from '../../portable';
import type { Problems } from '../../schedules';

/** An element costs `radix` products a pass. With a larger prime than these, Bluestein's detour is cheaper. */
const RADICES = [4, 2, 3, 5, 7, 11, 13];

/** The radices that multiply to `length`, if there are any. */
export function radicesOf(length: number): number[] | undefined {
  const radices: number[] = [];
  for (const radix of RADICES) for (; length % radix === 0; length /= radix) radices.push(radix);
  return length === 1 ? radices : undefined;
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
  ({ x, roots, radix, stride, scale }, { at: [plane, line, part, k, inner], shape }) => {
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

/** The passes of `radices`, which may leave a part of the length undone. `roots` may be those of a multiple of it. */
export function stockham(
  problem: Problems['fft'],
  radices: readonly number[],
  roots: Tensor,
  output: TensorSpec,
): Tensor {
  const { outer, inner, scale } = problem;
  let [x, done, rest] = [problem.x, 1, problem.length];
  for (const radix of radices.length > 0 ? radices : [1]) {
    rest /= radix;
    const source = viewOf(x, [2, outer, done, radix, rest * inner]);
    const stride = roots.size / (2 * done * radix);
    const args = { x: source, roots, radix, stride, scale: rest === 1 ? scale : 1 };
    const next = pass(output, args, [2, outer, radix, done, rest * inner]);
    if (x !== problem.x) x.dispose();
    x = next;
    done *= radix;
  }
  return x;
}
