// The right operand of a matrix product is copied into panels: a few columns each, row after row, so that
// the inner loop reads it in one straight line. A weight is packed once, and the panels are kept.
import { sameShape, sizeFromShape } from '@isotensor/core/backend';
import { loop, select, type View } from '@isotensor/kernels';
import type { Block } from '../memory/allocator';
import { addressOf, type CpuBuffer } from '../memory/buffer';
import { heap } from '../memory/heap';
import { target } from '../tier';
import { elementAt, gather, laneNumbers, loadVector, store } from '../vector/instructions';
import { upTo } from '../vector/lanes';
import { forEachCoordinate, offsetOf } from '../vector/loops';
import { inBytes, template } from './template';

/** An item copies this many rows of every panel, so that both sides are touched in whole cache lines. */
const ROWS_PER_ITEM = 16;
const MAX_CACHE_BYTES = 2 ** 30;

interface PackArgs {
  source: number;
  packed: number;
  /** The batch, and then the number of items for one matrix. */
  grid: number[];
  batchStrides: number[];
  rows: number;
  columns: number;
  rowStride: number;
  columnStride: number;
  matrixBytes: number;
}

const pack = template<{ vectors: number; contiguous: boolean }, PackArgs>(
  'pack',
  ({ vectors, contiguous }, args, { begin, end }, { lanes }) => {
    const { grid, rows, columns } = args;
    const width = vectors * lanes;
    forEachCoordinate(grid, begin, end, (at, item) => {
      const source = offsetOf(at, args.batchStrides, args.source);
      const packed = args.packed.add(item.div(grid[grid.length - 1]).mul(args.matrixBytes));
      const from = at[at.length - 1].mul(ROWS_PER_ITEM);
      const to = from.add(ROWS_PER_ITEM).min(rows);
      loop({ to: columns, step: width }, (column) => {
        const panel = elementAt(packed, column.mul(rows));
        const indices = upTo(vectors).map((v) => laneNumbers().add(column.add(v * lanes)));
        const inside = indices.map((index) => index.lt(columns));
        const offsets = indices.map((index) => index.min(columns.sub(1)).mul(args.columnStride));
        loop({ from, to }, (row) => {
          const start = source.add(row.mul(args.rowStride));
          for (const v of upTo(vectors)) {
            const values = contiguous
              ? loadVector('int32', elementAt(start, column), 4 * lanes * v)
              : gather('int32', offsets[v].add(start));
            // Stray bits past the last column might be subnormal, and slow the whole tile down.
            store(elementAt(panel, row.mul(width)), select(inside[v], values, 0), 4 * lanes * v);
          }
        });
      });
    });
  },
);

/** The bytes that one packed matrix takes. */
export function packedBytes(rows: number, columns: number, vectors: number): number {
  const width = vectors * target().lanes;
  return 4 * rows * Math.ceil(columns / width) * width;
}

function packInto(block: Block, matrices: View, vectors: number): void {
  const [rows, columns] = matrices.shape.slice(-2);
  const strides = inBytes(matrices.strides);
  const [rowStride, columnStride] = strides.splice(-2);
  const grid = [...matrices.shape.slice(0, -2), Math.ceil(rows / ROWS_PER_ITEM)];
  const matrixBytes = packedBytes(rows, columns, vectors);
  const [source, packed] = [addressOf(matrices), block.address];
  pack(
    { vectors, contiguous: columnStride === 4 },
    { source, packed, grid, batchStrides: strides, rows, columns, rowStride, columnStride, matrixBytes },
    sizeFromShape(grid),
    ROWS_PER_ITEM * columns,
  );
}

interface Packed {
  readonly layout: readonly number[];
  readonly block: Block;
}

/** A weight is read one way on the forward pass, and transposed on the way back. */
const LAYOUTS_PER_BUFFER = 2;

/** Buffers never change, so their panels are good until they are freed. The least recently used go first. */
class PanelCache {
  private readonly entries = new Map<CpuBuffer, Packed[]>();
  private bytes = 0;

  constructor() {
    heap().caches.push(this);
  }

  find(matrices: View, vectors: number): Block {
    const buffer = matrices.dataId as CpuBuffer;
    const layout = [vectors * target().lanes, matrices.offset, ...matrices.shape, ...matrices.strides];
    const known = this.entries.get(buffer);
    const hit = known?.find((entry) => sameShape(entry.layout, layout));
    if (!known || !hit) return this.add(buffer, layout, matrices, vectors);
    this.entries.delete(buffer);
    this.entries.set(buffer, known);
    return hit.block;
  }

  clear(): void {
    for (const buffer of this.entries.keys()) this.evict(buffer);
  }

  private add(buffer: CpuBuffer, layout: number[], matrices: View, vectors: number): Block {
    const [rows, columns] = matrices.shape.slice(-2);
    const bytes = sizeFromShape(matrices.shape.slice(0, -2)) * packedBytes(rows, columns, vectors);
    if (this.entries.get(buffer)?.length === LAYOUTS_PER_BUFFER) this.evict(buffer);
    for (const oldest of this.entries.keys()) {
      if (this.bytes + bytes <= MAX_CACHE_BYTES) break;
      this.evict(oldest);
    }
    const block = heap().allocate(bytes);
    this.bytes += block.bytes;
    this.entries.set(buffer, [...(this.entries.get(buffer) ?? []), { layout, block }]);
    buffer.onRelease = () => this.evict(buffer);
    packInto(block, matrices, vectors);
    return block;
  }

  private evict(buffer: CpuBuffer): void {
    for (const { block } of this.entries.get(buffer) ?? []) {
      this.bytes -= block.bytes;
      heap().release(block);
    }
    this.entries.delete(buffer);
  }
}

let cache: PanelCache | undefined;

/**
 * The address of [...batch, rows, columns] matrices as panels `vectors` wide. It is good until the next
 * allocation, which may empty the cache to make room.
 */
export function panelsOf(matrices: View, vectors: number): number {
  return (cache ??= new PanelCache()).find(matrices, vectors).address;
}
