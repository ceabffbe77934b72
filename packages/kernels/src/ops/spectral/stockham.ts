// Stockham's FFT, which needs no reordering. Before a pass, a line is [done, rest]: `rest` interleaved transforms of
// length `done`. The pass joins them, `radix` at a time, into [radix * done, rest / radix].
import type { Tensor, TensorSpec } from '@isotensor/core';
import { float, int, select } from '../../language';
import { param, permuted, portable, viewOf } from '../../portable';
import type { Problems } from '../../schedules';
import { copy } from '../movement/copy';
import { productPlane, twiddles } from './phasors';

/** An element costs `radix` products a pass. With a larger prime than these, Bluestein's detour is cheaper. */
const RADICES = [4, 2, 3, 5, 7, 11, 13];

/** The fewest neighbours that make good vectors. */
const WIDE = 16;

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

/** Turns [done, rest] into [rest, done], with the twiddles that leave `done` independent transforms of length `rest`. */
const turn = portable(
  'fftTurn',
  { x: param.floatTensor, roots: param.floatTensor },
  ({ x, roots }, { at: [plane, line, j, k] }) =>
    productPlane(
      plane,
      (part) => x.at(part, line, k, j),
      (part) => roots.at(part, j.mul(k)),
    ),
);

export function stockham(problem: Problems['fft'], radices: readonly number[], output: TensorSpec): Tensor {
  const roots = twiddles(problem.length, problem.inverse ? 1 : -1);
  let { x, outer, inner } = problem;
  const advance = (next: Tensor): void => {
    if (x !== problem.x) x.dispose();
    x = next;
  };
  const swap = (rows: number, columns: number): void =>
    advance(copy({ source: permuted(viewOf(x, [2, rows, columns]), [0, 2, 1]) }, output));

  // Vectors run along `rest` and `inner`. Where those run out, the batch takes their place, or else `done` does.
  const acrossBatch = inner === 1 && outer >= WIDE;
  if (acrossBatch) {
    swap(outer, problem.length);
    [outer, inner] = [1, outer];
  }
  let [done, rest] = [1, problem.length];
  for (const radix of radices.length > 0 ? radices : [1]) {
    if (inner === 1 && done >= WIDE && done * radix > rest) {
      advance(turn(output, { x: viewOf(x, [2, outer, done, rest]), roots }, [2, outer, rest, done]));
      [done, inner] = [1, done];
    }
    rest /= radix;
    const source = viewOf(x, [2, outer, done, radix, rest * inner]);
    const stride = problem.length / (done * radix);
    const args = { x: source, roots, radix, stride, scale: rest === 1 ? problem.scale : 1 };
    advance(pass(output, args, [2, outer, radix, done, rest * inner]));
    done *= radix;
  }
  if (acrossBatch) swap(problem.length, inner);
  return x;
}
