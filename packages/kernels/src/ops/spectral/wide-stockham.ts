// Vectors run along Stockham's `rest` and `inner`. Where those run out, the batch takes their place, or else `done`.
import type { Tensor } from '@isotensor/core';
import { param, permuted, portable, viewOf } from '../../portable';
import { copy } from '../movement/copy';
import { productPlane } from './phasors';
import { stockham } from './stockham';

/** The fewest neighbours that make good vectors. */
const WIDE = 16;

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

/** Gives what `step` makes of `x`, and frees that at once. */
function after(x: Tensor, step: (x: Tensor) => Tensor): Tensor {
  const next = step(x);
  x.dispose();
  return next;
}

export const wideStockham: typeof stockham = (problem, radices, roots, output) => {
  const { outer, length, inner } = problem;
  if (inner === 1 && outer >= WIDE) {
    const swapped = (x: Tensor, rows: number, columns: number): Tensor =>
      copy({ source: permuted(viewOf(x, [2, rows, columns]), [0, 2, 1]) }, output);
    const across = after(swapped(problem.x, outer, length), (x) =>
      stockham({ ...problem, x, outer: 1, inner: outer }, radices, roots, output),
    );
    return after(across, (x) => swapped(x, length, outer));
  }
  for (let i = 0, done = 1; inner === 1 && i < radices.length; done *= radices[i++]) {
    const rest = length / done;
    if (done < WIDE || done * radices[i] <= rest) continue;
    const turned = after(stockham(problem, radices.slice(0, i), roots, output), (x) =>
      turn(output, { x: viewOf(x, [2, outer, done, rest]), roots }, [2, outer, rest, done]),
    );
    return after(turned, (x) =>
      stockham({ ...problem, x, length: rest, inner: done }, radices.slice(i), roots, output),
    );
  }
  return stockham(problem, radices, roots, output);
};
