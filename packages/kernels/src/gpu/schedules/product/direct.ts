// A product in which each thread loads its own factors: for thin matrices, and where shared memory does not pay.
import { type Int, int, loop, when } from '../../../language';
import { divide, sizeOf, upTo } from '../../../language/coordinates';
import { type Fixed, type Seen, workgroupKernel } from '../../workgroup/kernel';
import { advance, isInside, loadIf, type Operand, originOf, type Place, stepsOf } from './operand';
import { blockAt, type Product, Tile } from './tile';

interface Args {
  readonly product: Product;
  readonly height: Fixed<number>;
  readonly width: Fixed<number>;
  /** The depth is a row of segments of this length, within each of which both factors step evenly. */
  readonly segment: number;
}

export const multiplyDirectly = workgroupKernel<Args>(
  'product',
  ({ product, height, width, segment }, frame) => {
    const { a, b } = product;
    const index = frame.globalThread();
    when(index.lt(sizeOf(product.blocks)), () => {
      const block = blockAt(product, index, height, width);
      const rows = upTo(height).map((i) => block.firstRow.add(i));
      const columns = upTo(width).map((j) => block.firstColumn.add(j));
      // Lines past an edge repeat the last one, and are never stored.
      const placesOf = (operand: Seen<Operand>, lines: Int[], count: Int): Place[] => {
        const origin = originOf(operand, block.item);
        return lines.map((line) => advance(origin, stepsOf(operand.outer, line.min(count.sub(1)))));
      };
      const places = [placesOf(a, rows, product.rows), placesOf(b, columns, product.columns)];
      const tile = new Tile(height, width);
      const { from, to } = block.depth;

      loop({ from: divide(from, segment)[0], to: divide(to.sub(1), segment)[0].add(1) }, (which) => {
        const start = which.mul(segment);
        const [left, right] = [a, b].map((operand, side) => {
          const steps = stepsOf(operand.depth, start);
          const lines = places[side].map((place) => advance(place, steps));
          const inside = lines.map((line) => isInside(operand, line));
          const { stride } = operand.depth[operand.depth.length - 1];
          return (k: Int) => {
            const step = k.mul(stride);
            return lines.flatMap(({ address }, i) => loadIf(inside[i], operand, address.add(step), 1));
          };
        });
        loop({ from: from.sub(start).max(int(0)), to: to.sub(start).min(segment) }, (k) =>
          tile.add(left(k), right(k)),
        );
      });
      tile.store(product, block, rows, columns, 1);
    });
  },
);
