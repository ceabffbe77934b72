// Convolutions as matrix products. A matrix of patches has a row for each window, and a column for each tap
// and channel. It is many times the size of its input, so it is made a part at a time.
import { add, concat, pad, reshape, type Tensor, type TensorSpec, tidy } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import type { Sliding, SlidingAxis } from '@isotensor/core/internal';
import { param, permuted, portable, restrided, sliced, type View, viewOf } from '../../portable';
import { NO_EPILOGUE } from '../linalg/epilogue';
import { solveMatMul, transposed } from '../linalg/matmul';
import { copy } from '../movement/copy';
import { floats } from './layout';
import { axesParam, partsOf, sumOver, windows } from './walk';

/** The most elements in a part, unless one patch, or a few rows of a transposed convolution, have more. */
const PART_SIZE = 1 << 20;

/** Runs shorter than this are slow to copy. */
const SHORT_RUN = 8;

/** The transpose of making patches: each element is the sum of its copies. */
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

/** All the patches, as a view of shape [batch, …windows, …taps, channels] over a padded copy of `x`. */
function patchesOf(x: Tensor, sliding: Sliding): View {
  const { batch, axes, inChannels } = sliding;
  const borders = axes.map(({ input, output, taps, stride, dilation, padding }): [number, number] => [
    padding,
    Math.max(0, (output - 1) * stride + (taps - 1) * dilation + 1 - padding - input),
  ]);
  const padded = viewOf(borders.flat().some(Boolean) ? pad(x, [[0, 0], ...borders, [0, 0]]) : x);
  const steps = (step: 'stride' | 'dilation'): number[] =>
    axes.map((axis, i) => axis[step] * padded.strides[i + 1]);
  return restrided(
    padded,
    [batch, ...sizesOf(sliding, 'output'), ...sizesOf(sliding, 'taps'), inChannels],
    [padded.strides[0], ...steps('stride'), ...steps('dilation'), 1],
  );
}

/** Lends each part of the matrix of patches to `use`, with the number of its first row. */
function forEachPatches(x: Tensor, sliding: Sliding, use: (patches: View, firstRow: number) => void): void {
  const { axes, inChannels } = sliding;
  const isPointwise = axes.every((a) => a.taps === 1 && a.stride === 1 && a.input === a.output && !a.padding);
  if (isPointwise) return use(asMatrix(x), 0);
  const all = patchesOf(x, sliding);
  const rowAxes = axes.length + 1;
  const columns = sizeFromShape(all.shape.slice(rowAxes));
  const { taps, dilation, output } = axes[axes.length - 1];
  // With few channels, the long runs in memory are those of neighbouring windows.
  const run = inChannels * (dilation === 1 ? taps : 1);
  const byColumn = run < SHORT_RUN && run < output;
  const order = all.shape.map((_, axis) => (axis + (byColumn ? rowAxes : 0)) % all.shape.length);

  let firstRow = 0;
  const cut = (view: View, axis: number): void => {
    if (axis < rowAxes && sizeFromShape(view.shape) > PART_SIZE) {
      return forEachPart(view.shape[axis], sizeFromShape(view.shape.slice(axis + 1)), (from, length) =>
        cut(
          sliced(
            view,
            view.shape.map((_, i) => (i === axis ? from : 0)),
            view.shape.with(axis, length),
          ),
          axis + 1,
        ),
      );
    }
    const rows = sizeFromShape(view.shape.slice(0, rowAxes));
    const part = copy(
      { source: permuted(view, order) },
      byColumn ? floats(columns, rows) : floats(rows, columns),
    );
    use(byColumn ? transposed(viewOf(part)) : viewOf(part), firstRow);
    part.dispose();
    firstRow += rows;
  };
  cut(all, 0);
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

/** Some rows of the input as an axis of their own, and the first of the windows that reach them. */
function bandOf(axis: SlidingAxis, from: number, rows: number): { band: SlidingAxis; firstWindow: number } {
  const { output, taps, stride, dilation, padding } = axis;
  const start = from + padding;
  const firstWindow = Math.min(Math.floor(Math.max(start - (taps - 1) * dilation, 0) / stride), output);
  const windowCount = Math.min(Math.ceil((start + rows) / stride), output) - firstWindow;
  return {
    band: { ...axis, input: rows, output: windowCount, padding: start - firstWindow * stride },
    firstWindow,
  };
}

/** A part is a few items, or else a band of the rows of one. The windows between two bands count in both. */
export function inputGradientByPatches(
  dy: Tensor,
  filter: Tensor,
  sliding: Sliding,
  output: TensorSpec,
): Tensor {
  const [vertical, ...others] = sliding.axes;
  const across = sizesOf(sliding, 'output').slice(1);
  const windowsAcross = sizeFromShape(across);
  const row = [...across, ...sizesOf(sliding, 'taps'), sliding.inChannels];
  // A band is several windows high, so that little is computed twice.
  const leastRows = 4 * Math.max(vertical.taps * vertical.dilation, vertical.stride);
  const bandRows = Math.max(Math.ceil(PART_SIZE / sizeFromShape(row)) * vertical.stride, leastRows);
  const parts: Tensor[] = [];
  const addPart = (item: number, count: number, band: SlidingAxis, firstWindow: number): void => {
    const firstRow = (item * vertical.output + firstWindow) * windowsAcross;
    const upstream = asMatrix(dy, firstRow, count * band.output * windowsAcross);
    const products = product(upstream, transposed(asMatrix(filter)));
    const args = { patches: viewOf(products, [count, band.output, ...row]), axes: [band, ...others] };
    const grid = [count, band.input, ...output.shape.slice(2)];
    parts.push(sumPatches(floats(sizeFromShape(grid)), args, grid));
    products.dispose();
  };
  forEachPart(sliding.batch, vertical.output * sizeFromShape(row), (item, count) => {
    if (count !== 1 || vertical.input <= bandRows) return addPart(item, count, vertical, 0);
    for (let from = 0; from < vertical.input; from += bandRows) {
      const { band, firstWindow } = bandOf(vertical, from, Math.min(bandRows, vertical.input - from));
      addPart(item, 1, band, firstWindow);
    }
  });
  return joined(parts, output);
}
