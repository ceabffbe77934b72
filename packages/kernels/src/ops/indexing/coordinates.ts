import type { Tensor } from '@isotensor/core';
import { type Shape, sizeFromShape } from '@isotensor/core/backend';
import { bool, inRange, int, select } from '../../language';
import { param, portable, viewOf } from '../../portable';

const flatten = portable(
  'flattenCoordinates',
  { coordinates: param.intTensor, sizes: param.ints },
  ({ coordinates, sizes }, { at: [i] }) => {
    let [row, isInside] = [int(0), bool(true)];
    sizes.forEach((size, axis) => {
      const index = coordinates.at(i, axis);
      [row, isInside] = [row.mul(size).add(index), isInside.and(inRange(index, size))];
    });
    return select(isInside, row, -1);
  },
);

/** A tensor seen as a matrix, and one row of it for each coordinate. A row out of range stays out of range. */
export interface Rows {
  readonly rows: Tensor;
  readonly rowCount: number;
  readonly width: number;
}

/** The rows that `indices` picks from `shape`. The last axis of `layout`, their shape, runs along a coordinate. */
export function rowsAt(indices: Tensor, layout: Shape, shape: Shape): Rows {
  const [count, depth] = [sizeFromShape(layout.slice(0, -1)), layout[layout.length - 1]];
  const sizes = shape.slice(0, depth);
  const rows =
    depth === 1
      ? indices
      : flatten({ shape: [count], dtype: 'int32' }, { coordinates: viewOf(indices, [count, depth]), sizes });
  return { rows, rowCount: sizeFromShape(sizes), width: sizeFromShape(shape.slice(depth)) };
}
