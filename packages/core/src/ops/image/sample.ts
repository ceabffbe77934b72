// What crops, rotations and projections share. They work out their positions with plain ops, each of which
// rounds in one way, so that all devices, and the gradients, read the same pixels.
import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { broadcastShapes, type Shape } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { cast } from '../cast';
import {
  add,
  floor,
  greaterEqual,
  isFinite,
  lessEqual,
  logicalAnd,
  logicalOr,
  mul,
  notEqual,
  sub,
  where,
} from '../elementwise';
import { scalar } from '../creation';
import { gather } from '../indexing';
import { broadcastTo, concat, expandDims } from '../movement';
import { reshape } from '../views';

/** A position that is too far outside of any image to be blended with its edge. */
export const OUTSIDE = -2;

export function isWithin(position: Tensor, size: number): Tensor {
  return logicalAnd(greaterEqual(position, 0), lessEqual(position, size - 1));
}

/** The nearest whole position. Halves go away from zero. */
export function nearest(position: Tensor): Tensor {
  const sign = where(greaterEqual(position, 0), 1, -1);
  return mul(sign, floor(add(mul(sign, position), 0.5)));
}

function interpolate(position: Tensor, pixelsAt: (whole: Tensor) => Tensor): Tensor {
  const before = floor(position);
  const share = expandDims(where(isFinite(position), sub(position, before), 0), -1);
  const first = pixelsAt(before);
  const step = sub(pixelsAt(add(before, 1)), first);
  return add(first, mul(share, where(logicalOr(notEqual(share, 0), isFinite(step)), step, 0)));
}

/** The pixels at given positions, in images that `fill` surrounds. */
export const SampleImage = defineOp({
  name: 'SampleImage',
  // `batch`, `y` and `x` broadcast to [count, height, width], and `fill` to [channels].
  inputs: { image: slot.real, batch: slot.int, y: slot.float, x: slot.float, fill: slot.float },
  outputs: oneOutput,
  /** Otherwise the positions are whole numbers. */
  attrs: { linear: attr.bool() },
  infer: ({ image, batch, y, x }) => ({
    shape: [...[batch.shape, y.shape, x.shape].reduce(broadcastShapes), image.shape[3]],
    dtype: 'float32',
  }),
  decompose({ image, batch, y, x, fill }, { linear }): Tensor {
    const [count, height, width, channels]: Shape = image.shape;
    const size = count * height * width;
    const table = concat([
      cast(reshape(image, [size, channels]), 'float32'),
      broadcastTo(fill, [1, channels]),
    ]);
    const nest = (outer: Tensor, length: number, inner: Tensor): Tensor =>
      add(mul(outer, scalar(length, 'int32')), cast(inner, 'int32'));
    const pixels = (row: Tensor, column: Tensor): Tensor => {
      const inside = logicalAnd(isWithin(row, height), isWithin(column, width));
      return gather(
        table,
        where(inside, nest(nest(batch, height, row), width, column), scalar(size, 'int32')),
      );
    };
    return linear ? interpolate(y, (row) => interpolate(x, (column) => pixels(row, column))) : pixels(y, x);
  },
});
