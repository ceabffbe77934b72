import { attr } from '@isotensor/core';
import { type Args, type Builder, type Operand, type PaddleRow, rows } from '../row';
import { flag, layout } from './fragments';
import { resample, type Tap } from './resample';

const inputs = { X: 'one', SizeTensor: 'values', OutSize: 'values', Scale: 'values' } as const;

const attrs = {
  out_d: attr.int().default(0),
  out_h: attr.int().default(0),
  out_w: attr.int().default(0),
  scale: attr
    .custom<number | number[]>('numbers', (scale) => [scale].flat().every(Number.isFinite))
    .default([]),
  interp_method: attr.oneOf(['nearest', 'linear', 'bilinear', 'trilinear', 'bicubic']).optional(),
  align_corners: flag(true),
  align_mode: attr.oneOf([0, 1]).default(1),
  data_layout: layout,
};

type Resize = Args<typeof inputs, typeof attrs>;

interface Axis {
  readonly from: number;
  readonly to: number;
  /** How many old pixels a new one spans. In float32 as in Paddle, where rounding picks the pixel. */
  readonly step: number;
}

const { fround, floor } = Math;

/** @param stepsByScale from version 2 of these ops on, a scale counts although the size was rounded down. */
function axesOf(sizes: readonly number[], resize: Resize, stepsByScale: boolean): Axis[] {
  const given = resize.SizeTensor ?? resize.OutSize;
  const scales = resize.SizeTensor ? [] : (resize.Scale ?? [resize.scale].flat());
  const named = [resize.out_d, resize.out_h, resize.out_w].slice(-sizes.length);
  return sizes.map((from, i) => {
    const scale = scales[i] ?? scales[0] ?? 0;
    const to = given ? given[i] : scale > 0 ? floor(fround(from * scale)) : named[i];
    if (!(to >= 1)) throw new Error(`a new size must be at least 1, but is ${to}`);
    const step = resize.align_corners
      ? (from - 1) / (to - 1)
      : stepsByScale && scale > 0
        ? 1 / scale
        : from / to;
    return { from, to, step: to > 1 ? fround(step) : 0 };
  });
}

/** Keys' cubic kernel, with a = -0.75. */
function cubicWeight(distance: number): number {
  const [a, d] = [-0.75, Math.abs(distance)];
  return d <= 1 ? (d - 1) * ((a + 2) * d * d - d - 1) : a * (d - 1) * (d - 2) ** 2;
}

function tapsAt(position: number, { step }: Axis, method: string, resize: Resize): Tap[] {
  const { align_corners, align_mode } = resize;
  const [fromCorner, fromCentre] = [fround(position * step), (position + 0.5) * step - 0.5];
  if (method === 'nearest') return [{ index: floor(fromCorner + (align_corners ? 0.5 : 0)), weight: 1 }];
  const around = (source: number, offsets: number[], weigh: (distance: number) => number): Tap[] =>
    offsets
      .map((offset) => floor(source) + offset)
      .map((index) => ({ index, weight: weigh(index - source) }));
  if (method === 'bicubic')
    return around(align_corners ? fromCorner : fromCentre, [-1, 0, 1, 2], cubicWeight);
  const source = align_corners || align_mode === 1 ? fromCorner : fromCentre;
  return around(source, [0, 1], (distance) => 1 - Math.abs(distance));
}

/** Core's own op for NHWC, where that reads the same pixels. */
function resizeInCore(g: Builder, axes: Axis[], method: string, resize: Resize): Operand | undefined {
  const { X, align_corners: alignCorners } = resize;
  const size = axes.map(({ to }) => to);
  const isEven = ({ from, to, step }: Axis): boolean =>
    to > 1 && (alignCorners || step === fround(from / to));
  if (axes.length !== 2 || resize.data_layout !== 'NHWC' || !axes.every(isEven)) return undefined;
  if (method === 'bilinear') {
    const halfPixelCenters = !alignCorners && resize.align_mode === 0;
    return g.op('ResizeBilinear', [X], { size, alignCorners, halfPixelCenters });
  }
  const isExact =
    method === 'nearest' && !alignCorners && axes.every(({ step }) => Math.log2(step) % 1 === 0);
  return isExact ? g.op('ResizeNearestNeighbor', [X], { size }) : undefined;
}

function resizeRows(name: string, suffix: string): PaddleRow[] {
  return rows(`${name}_interp${suffix}`, {
    inputs,
    attrs,
    takesImage: (rank) => (name === 'nearest' ? rank !== 5 : name.startsWith('bi')),
    lower(resize, g) {
      const [shape, method] = [g.shape(resize.X), resize.interp_method ?? name];
      if (shape.length < 3 || shape.length > 5) throw new Error(`X must have rank 3 to 5, but is [${shape}]`);
      const first = resize.data_layout === 'NHWC' ? 1 : 2;
      const axes = axesOf(shape.slice(first, first + shape.length - 2), resize, suffix !== '');
      if (axes.every(({ from, to }) => from === to)) return resize.X;
      const along = (x: Operand, axis: Axis, i: number): Operand =>
        resample(g, x, first + i, axis.to, (position) => tapsAt(position, axis, method, resize));
      return resizeInCore(g, axes, method, resize) ?? axes.reduce(along, resize.X);
    },
  });
}

export const resizingRows = ['nearest', 'linear', 'bilinear', 'trilinear', 'bicubic'].flatMap((name) =>
  ['', '_v2'].flatMap((suffix) => resizeRows(name, suffix)),
);
