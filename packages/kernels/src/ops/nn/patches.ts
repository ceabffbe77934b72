// Convolutions as matrix products. A matrix of patches has a row for each window, and a column for each tap
// and channel. It is many times the size of its input, so it is made a part at a time.
import { add, concat, reshape, type Tensor, type TensorSpec, tidy } from '@isotensor/core';
import { type Sliding, sizeFromShape } from '@isotensor/core/backend';
import { bool, float, guarded, inRange } from '../../language';
import { param, portable, sliced, type View, viewOf } from '../../portable';
import { NO_EPILOGUE } from '../linalg/epilogue';
import { solveMatMul, transposed } from '../linalg/matmul';
import { floats } from './layout';
import { axesParam, partsOf, reach, sumOver, windows } from './walk';

/** The most elements in a part, unless a single line or item has more. */
const PART_SIZE = 1 << 20;

/** The grid is [lines, …the other output axes, …taps, channels]. Lines count the batch and the first axis. */
const gatherPatches = portable(
  'patches',
  { x: param.floatTensor, axes: axesParam, firstLine: param.int },
  ({ x, axes, firstLine }, { at }) => {
    const line = at[0].add(firstLine);
    const item = line.div(axes[0].output);
    const window = [line.sub(item.mul(axes[0].output)), ...at.slice(1, axes.length)];
    const place = axes.map((axis, i) => reach(axis, window[i], at[axes.length + i]));
    const isInside = axes.reduce((all, { input }, i) => all.and(inRange(place[i], input)), bool(true));
    return guarded(isInside, () => x.at(item, ...place, at[at.length - 1]), float(0));
  },
);

/** The transpose of `gatherPatches`: each element is the sum of its copies. */
const sumPatches = portable(
  'sumPatches',
  { patches: param.floatTensor, axes: axesParam },
  ({ patches, axes }, { at }) => {
    const [item, place, channel] = partsOf(at);
    return sumOver(windows, axes, place, (window, taps) => patches.at(item, ...window, ...taps, channel));
  },
);

function sizesOf({ axes }: Sliding, size: 'input' | 'output' | 'taps'): number[] {
  return axes.map((axis) => axis[size]);
}

function asMatrix(x: Tensor, from = 0, count?: number): View {
  const [rows, columns] = [sizeFromShape(x.shape.slice(0, -1)), x.shape[x.rank - 1]];
  return sliced(viewOf(x, [rows, columns]), [from, 0], [count ?? rows, columns]);
}

function product(a: View, b: View): Tensor {
  return solveMatMul({ a, b, epilogue: NO_EPILOGUE }, floats(a.shape[0], b.shape[1]));
}

/** Cuts `count` things of `size` elements into parts, of which there is at least one. */
function forEachPart(count: number, size: number, visit: (from: number, length: number) => void): void {
  const step = Math.max(1, Math.floor(PART_SIZE / Math.max(size, 1)));
  for (let from = 0; from < Math.max(count, 1); from += step) visit(from, Math.min(step, count - from));
}

/** Lends each part of the matrix of patches to `use`, with the number of its first row. */
function forEachPatches(x: Tensor, sliding: Sliding, use: (patches: View, firstRow: number) => void): void {
  const { batch, axes, inChannels } = sliding;
  const isPointwise = axes.every((a) => a.taps === 1 && a.stride === 1 && a.input === a.output && !a.padding);
  if (isPointwise) return use(asMatrix(x), 0);
  const [line, patch] = [sizesOf(sliding, 'output').slice(1), [...sizesOf(sliding, 'taps'), inChannels]];
  const [rows, columns] = [sizeFromShape(line), sizeFromShape(patch)];
  forEachPart(batch * axes[0].output, rows * columns, (firstLine, lines) => {
    const grid = [lines, ...line, ...patch];
    const patches = gatherPatches(floats(lines * rows, columns), { x, axes, firstLine }, grid);
    use(viewOf(patches), firstLine * rows);
    patches.dispose();
  });
}

function joined(xs: Tensor[], { shape }: TensorSpec): Tensor {
  return reshape(xs.length === 1 ? xs[0] : concat(xs), shape);
}

export function convolveByPatches(x: Tensor, filter: Tensor, sliding: Sliding, output: TensorSpec): Tensor {
  const parts: Tensor[] = [];
  forEachPatches(x, sliding, (patches) => parts.push(product(patches, asMatrix(filter))));
  return joined(parts, output);
}

export function filterGradientByPatches(x: Tensor, dy: Tensor, sliding: Sliding, output: TensorSpec): Tensor {
  let total: Tensor | undefined;
  forEachPatches(x, sliding, (patches, firstRow) => {
    const before = total;
    total = tidy(() => {
      const part = product(transposed(patches), asMatrix(dy, firstRow, patches.shape[0]));
      return before ? add(before, part) : part;
    });
    before?.dispose();
  });
  return reshape(total as Tensor, output.shape);
}

export function inputGradientByPatches(
  dy: Tensor,
  filter: Tensor,
  sliding: Sliding,
  output: TensorSpec,
): Tensor {
  const { batch, axes, inChannels } = sliding;
  const rows = sizeFromShape(sizesOf(sliding, 'output'));
  const item = [...sizesOf(sliding, 'output'), ...sizesOf(sliding, 'taps'), inChannels];
  const parts: Tensor[] = [];
  forEachPart(batch, sizeFromShape(item), (from, count) => {
    const products = product(asMatrix(dy, from * rows, count * rows), transposed(asMatrix(filter)));
    const patches = viewOf(products, [count, ...item]);
    parts.push(sumPatches(floats(count, ...output.shape.slice(1)), { patches, axes }));
    products.dispose();
  });
  return joined(parts, output);
}
