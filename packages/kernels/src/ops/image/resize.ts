// A resize is one pass along each axis. Positions are exact fractions, so every device picks the same pixels.
import type { DataType, Tensor, TensorSpec } from '@isotensor/core';
import { type Shape, sizeFromShape } from '@isotensor/core/backend';
import {
  type ResizeAttrs,
  ResizeBilinear,
  ResizeBilinearGrad,
  ResizeNearestNeighbor,
  ResizeNearestNeighborGrad,
} from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { float, type Float, fold, type Int, select } from '../../language';
import { param, portable, viewOf } from '../../portable';
import { filled } from '../creation/fill';
import { blend } from './blend';

/** Pixel `i` of the resized line lies at `(slope * i + offset) / divisor` in the original. */
type Line<T> = readonly T[];

function lineOf(from: number, to: number, linear: boolean, attrs: ResizeAttrs): Line<number> {
  if (attrs.halfPixelCenters) return [2 * from, linear ? from - to : from, 2 * to];
  if (attrs.alignCorners && to > 1) return [2 * (from - 1), linear ? 0 : to - 1, 2 * (to - 1)];
  return [from, 0, to];
}

/** The floor and the remainder. The numerator may pass 32 bits: what a float estimate leaves of it does not. */
function divide([slope, offset, divisor]: Line<Int>, i: Int): [Int, Int] {
  const ratio = slope.to('float32').div(divisor.to('float32'));
  const estimate = ratio.mul(i.to('float32')).to('int32');
  const rest = slope.mulAdd(i, offset).sub(estimate.mul(divisor));
  const truncated = rest.div(divisor);
  const correction = truncated.sub(rest.lt(truncated.mul(divisor)).to('int32'));
  return [estimate.add(correction), rest.sub(correction.mul(divisor))];
}

/** The original pixel at or before resized pixel `i`, and the share of the one after it. */
function locate(line: Line<Int>, i: Int, last: Int): [Int, Float] {
  const [whole, rest] = divide(line, i);
  const share = rest.to('float32').div(line[2].to('float32'));
  return [whole.clamp(0, last), select(whole.ge(0).and(whole.lt(last)), share, 0)];
}

/** For each element of a resized line with `inner` numbers to a pixel: its offset in the original, or its share. */
const tabulate = portable(
  'resizeTable',
  { line: param.ints, last: param.int, inner: param.int },
  ({ line, last, inner }, { at: [i, channel], dtype }) => {
    const [before, share] = locate(line, i, last);
    return dtype === 'int32' ? before.mulAdd(inner, channel) : share;
  },
);

const resizeLines = portable(
  'resize',
  { x: param.tensor, offsets: param.intTensor, shares: param.optional(param.floatTensor), inner: param.int },
  ({ x, offsets, shares, inner }, { at: [outer, i, channel = 0] }) => {
    const before = offsets.at(i);
    if (!shares) return x.at(outer, before.add(channel));
    const share = shares.at(i);
    const pixel = (offset: Int): Float => x.at(outer, offset.add(channel)).to('float32');
    return blend(pixel(before), pixel(before.add(select(share.gt(0), inner, 0))), share);
  },
);

/** With fewer numbers to a pixel, vectors run across pixels. */
const WIDE = 8;

function resizeAxis(
  x: Tensor,
  [outer, from, to, inner]: Shape,
  line: Line<number>,
  linear: boolean,
  output: TensorSpec,
): Tensor {
  const columns = inner < WIDE ? inner : 1;
  const table = (dtype: DataType): Tensor =>
    tabulate({ shape: [to * columns], dtype }, { line, last: from - 1, inner }, [to, columns]);
  const args = {
    x: viewOf(x, [outer, from * inner]),
    offsets: table('int32'),
    shares: linear ? table('float32') : undefined,
    inner,
  };
  return resizeLines(output, args, inner < WIDE ? [outer, to * inner] : [outer, to, inner]);
}

/** The transpose: an original pixel collects from the run of resized pixels that read it. */
const spreadLines = portable(
  'resizeGrad',
  { x: param.tensor, line: param.ints, linear: param.constant<boolean>() },
  ({ x, line, linear }, { at: [outer, j, inner], shape }) => {
    const [slope, offset, divisor] = line;
    const [last, count] = [shape[1].sub(1), x.shape[1]];
    const firstAt = (pixel: Int): Int => {
      const [first] = divide([divisor, slope.sub(offset).sub(1), slope], pixel);
      return select(pixel.le(0), 0, select(pixel.gt(last), count, first.clamp(0, count)));
    };
    const readers = { from: firstAt(linear ? j.sub(1) : j), to: firstAt(j.add(1)) };
    return fold(readers, float(0), (sum, i) => {
      const dy = x.at(outer, i, inner).to('float32');
      if (!linear) return sum.add(dy);
      const [before, share] = locate(line, i, last);
      const weight = select(before.eq(j), float(1).sub(share), share);
      return select(weight.eq(0), sum, dy.mulAdd(weight, sum));
    });
  },
);

function resize(x: Tensor, attrs: ResizeAttrs, output: TensorSpec, linear: boolean, back = false): Tensor {
  if (x.size === 0 || sizeFromShape(output.shape) === 0) return filled(output, 0);
  const pass = (source: Tensor, axis: number): Tensor => {
    const [from, to] = [source.shape[axis], output.shape[axis]];
    if (from === to && source.dtype === output.dtype) return source;
    const [outer, inner] = [source.shape.slice(0, axis), source.shape.slice(axis + 1)].map(sizeFromShape);
    const result = { shape: source.shape.with(axis, to), dtype: output.dtype };
    if (!back)
      return resizeAxis(source, [outer, from, to, inner], lineOf(from, to, linear, attrs), linear, result);
    const args = { x: viewOf(source, [outer, from, inner]), line: lineOf(to, from, linear, attrs), linear };
    return spreadLines(result, args, [outer, to, inner]);
  };
  // The pass along the width has the short vectors, so it gets the fewer rows.
  const order = output.shape[1] <= (x.shape as Shape)[1] ? [1, 2] : [2, 1];
  return order.reduce(pass, x);
}

defineKernel(ResizeBilinear, ({ images }, attrs, output) => resize(images, attrs, output, true));
defineKernel(ResizeNearestNeighbor, ({ images }, attrs, output) => resize(images, attrs, output, false));
defineKernel(ResizeBilinearGrad, ({ dy }, attrs, output) => resize(dy, attrs, output, true, true));
defineKernel(ResizeNearestNeighborGrad, ({ dy }, attrs, output) => resize(dy, attrs, output, false, true));
