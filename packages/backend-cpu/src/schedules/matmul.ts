import type { Tensor, TensorSpec } from '@isotensor/core';
import { stridesOf } from '@isotensor/core/backend';
import {
  broadcast,
  type Epilogue,
  merged,
  type Problems,
  restrided,
  type View,
  viewOf,
} from '@isotensor/kernels';
import { addressOf, uninitialized } from '../memory/buffer';
import { target } from '../tier';
import { copy } from './copy';
import { activationArguments } from './epilogue';
import { type Mode, multiply } from './gemm';
import { packedBytes, panelsOf } from './packing';
import { inBytes } from './template';
import { tileFor } from './tile';

/** A deeper product runs in passes, so that a tile's rows stay in the L1 cache and a few panels in L2. */
const MAX_DEPTH = 1024;

const UNFINISHED: Epilogue = { activation: 'linear' };

export function matMul({ a, b, epilogue }: Problems['matMul'], spec: TensorSpec): Tensor | undefined {
  const [k, n] = b.shape.slice(-2);
  if (k === 0) return undefined;
  const { left, right } = withFewestBatchAxes(withRowsInLine(a), b);
  const batch = left.shape.slice(0, -2);
  const m = left.shape[batch.length];
  const tile = tileFor(m, n);
  const output = uninitialized(spec);

  const distinct = withoutRepeats(right);
  const panels = panelsOf(distinct, tile.vectors);
  const matrixBytes = packedBytes(k, n, tile.vectors);
  const rightBatchStrides = stridesOf(distinct.shape.slice(0, -2)).map((stride, axis) =>
    distinct.shape[axis] === 1 ? 0 : stride * matrixBytes,
  );
  const panelRowBytes = 4 * tile.vectors * target().lanes;
  const depth = Math.ceil(k / Math.ceil(k / MAX_DEPTH));
  for (let done = 0; done < k; done += depth) {
    const { activation, scale, residual } = done + depth < k ? UNFINISHED : epilogue;
    // With a scale, the bias comes at the end.
    const bias = epilogue.scale && !scale ? undefined : epilogue.bias;
    const mode: Mode = { type: a.dtype === 'float32' ? 'float32' : 'int32', activation, continues: done > 0 };
    multiply(tile, mode, {
      batch,
      m,
      n,
      left: addressOf(left) + 4 * done,
      leftBatchStrides: inBytes(left.strides.slice(0, -2)),
      rowShape: [m],
      rowStrides: [4 * left.strides[batch.length]],
      segmentShape: [],
      segmentStrides: [],
      segmentLength: Math.min(depth, k - done),
      right: panels + done * panelRowBytes,
      rightBatchStrides,
      panelStride: k * panelRowBytes,
      output: addressOf(output),
      bias: bias ? addressOf(bias) : 0,
      scale: scale ? addressOf(scale) : 0,
      residual: residual ? addressOf(residual) : 0,
      activationArgs: activationArguments(epilogue),
    });
  }
  return output;
}

/** Matrices that a broadcast repeats are copied and packed once. */
function withoutRepeats(view: View): View {
  if (view.shape.length === 2) return view;
  const isRepeated = (axis: number): boolean => axis < view.shape.length - 2 && view.strides[axis] === 0;
  return restrided(
    view,
    view.shape.map((size, axis) => (isRepeated(axis) ? 1 : size)),
    view.strides,
  );
}

/** Walking a transposed matrix would touch a cache line for each element, so it is turned first. */
function withRowsInLine(a: View): View {
  if (a.strides.at(-1) === 1 || a.shape.at(-1) === 1) return a;
  const source = withoutRepeats(a);
  return broadcast(viewOf(copy({ source }, source)), a.shape);
}

/** Merges the batch axes. Those that share one right matrix become more rows of the left one. */
function withFewestBatchAxes(a: View, b: View): { left: View; right: View } {
  if (a.shape.length === 2) return { left: a, right: b };
  const rows = a.shape.slice(0, -1);
  const [left, right] = merged([
    restrided(a, rows, a.strides.slice(0, -1)),
    restrided(b, rows, [...b.strides.slice(0, -2), 0]),
  ]);
  const endsInRows = right.strides.at(-1) === 0;
  const batch = endsInRows ? left.shape.slice(0, -1) : left.shape;
  const [m, rowStride] = endsInRows ? [left.shape[batch.length], left.strides[batch.length]] : [1, 0];
  return {
    left: restrided(
      a,
      [...batch, m, a.shape[rows.length]],
      [...left.strides.slice(0, batch.length), rowStride, 1],
    ),
    right: restrided(
      b,
      [...batch, ...b.shape.slice(-2)],
      [...right.strides.slice(0, batch.length), ...b.strides.slice(-2)],
    ),
  };
}
