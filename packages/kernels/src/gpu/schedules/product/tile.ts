// What the two forms of a product share: its arguments, and the tile of sums that a thread holds in registers.
import { bool, type Float, float, type Int, type Local, local, when } from '../../../language';
import { coordinatesOf, upTo } from '../../../language/coordinates';
import type { Bound, Seen } from '../../workgroup/kernel';
import { finisher, type Fused } from '../epilogue';
import type { Operand } from './operand';

export interface Product {
  readonly a: Operand;
  readonly b: Operand;
  readonly rows: number;
  readonly columns: number;
  readonly depth: number;
  /** How much of the depth one part sums. */
  readonly partDepth: number;
  /** The counts of parts, of matrices in the batch, and of blocks down and across one matrix. */
  readonly blocks: readonly number[];
  /** [parts, batch, rows, columns]. */
  readonly sums: Bound<'float32'>;
  readonly fused: Fused;
}

export interface Block {
  readonly item: Int;
  readonly firstRow: Int;
  readonly firstColumn: Int;
  readonly depth: { readonly from: Int; readonly to: Int };
  /** Where its matrix of sums begins. */
  readonly origin: Int;
}

export function blockAt(product: Seen<Product>, index: Int, height: number, width: number): Block {
  const { blocks, partDepth, rows, columns } = product;
  const [part, item, down, across] = coordinatesOf(index, blocks);
  const from = part.mul(partDepth);
  return {
    item,
    firstRow: down.mul(height),
    firstColumn: across.mul(width),
    depth: { from, to: product.depth.sub(from).min(partDepth).add(from) },
    origin: part.mulAdd(blocks[1], item).mul(rows).mul(columns),
  };
}

export class Tile {
  readonly sums: Local<'float32'>[][];

  constructor(height: number, width: number) {
    this.sums = upTo(height).map(() => upTo(width).map(() => local(float(0))));
  }

  /** Adds the outer product of a column of the left factor and a row of the right one. */
  add(left: readonly Float[], right: readonly Float[]): void {
    this.sums.forEach((row, i) => row.forEach((sum, j) => sum.set(left[i].mulAdd(right[j], sum.get()))));
  }

  /** Finishes and stores the sums, `run` columns at a time. Those past an edge are left out. */
  store(product: Seen<Product>, { origin }: Block, rows: Int[], columns: Int[], run: number): void {
    const starts = rows.map((row) => row.mulAdd(product.columns, origin));
    const isRow = rows.map((row) => (rows.length > 1 ? row.lt(product.rows) : bool(true)));
    for (let j = 0; j < columns.length; j += run) {
      when(columns[j].lt(product.columns), () => {
        const finishers = upTo(run).map((lane) => finisher(product.fused, columns[j + lane]));
        this.sums.forEach((row, i) => {
          when(isRow[i], () => {
            const index = starts[i].add(columns[j]);
            product.sums.storeRun(
              index,
              finishers.map((finish, lane) => finish(row[j + lane].get(), index.add(lane))),
            );
          });
        });
      });
    }
  }
}
