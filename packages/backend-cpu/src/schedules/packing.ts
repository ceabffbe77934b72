// The right operand of a matrix product is copied into panels: a few columns each, row after row, so that
// the inner loop reads it in one straight line. A weight is packed once, and the panels are kept.
import { sizeFromShape } from '@isotensor/core/backend';
import { loop, select, type View } from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import { addressOf, type CpuBuffer } from '../memory/buffer';
import { type Derivation, derivedFrom } from '../memory/derived';
import { heap } from '../memory/heap';
import { target } from '../tier';
import { elementAt, gather, laneNumbers, loadVector, store } from '../vector/instructions';
import { forEachCoordinate, offsetOf } from '../vector/loops';
import { inBytes, template } from './template';

/** An item copies this many rows of every panel, so that both sides are touched in whole cache lines. */
const ROWS_PER_ITEM = 16;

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

function packInto(packed: number, matrices: View, vectors: number): void {
  const [rows, columns] = matrices.shape.slice(-2);
  const strides = inBytes(matrices.strides);
  const [rowStride, columnStride] = strides.splice(-2);
  const grid = [...matrices.shape.slice(0, -2), Math.ceil(rows / ROWS_PER_ITEM)];
  const matrixBytes = packedBytes(rows, columns, vectors);
  const source = addressOf(matrices);
  pack(
    { vectors, contiguous: columnStride === 4 },
    { source, packed, grid, batchStrides: strides, rows, columns, rowStride, columnStride, matrixBytes },
    sizeFromShape(grid),
    ROWS_PER_ITEM * columns,
  );
}

/** Whether a view is its whole buffer as one matrix, by rows or by columns. */
function isWhole({
  dataId,
  offset,
  shape: [rows, columns, ...more],
  strides: [down, across],
}: View): boolean {
  const isDense = (across === 1 && down === columns) || (down === 1 && across === rows);
  return isDense && more.length === 0 && offset === 0 && rows * columns === (dataId as CpuBuffer).size;
}

function unpack(
  { shape: [rows, columns], strides: [down, across] }: View,
  width: number,
): Derivation['undo'] {
  return (from, to) => {
    const { ints } = heap();
    for (let first = 0; first < columns; first += width) {
      const count = Math.min(width, columns - first);
      for (let row = 0; row < rows; row++) {
        const packed = from / 4 + first * rows + row * width;
        const plain = to / 4 + row * down + first * across;
        for (let i = 0; i < count; i++) ints[plain + i * across] = ints[packed + i];
      }
    }
  };
}

/**
 * The address of [...batch, rows, columns] matrices as panels `vectors` wide. It is good until the next
 * allocation, which may empty the cache to make room.
 */
export function panelsOf(matrices: View, vectors: number): number {
  const { offset, shape, strides } = matrices;
  const width = vectors * target().lanes;
  const [rows, columns] = shape.slice(-2);
  const isOnePanel = shape.length === 2 && columns === width && strides[0] === width && strides[1] === 1;
  if (isOnePanel) return addressOf(matrices);
  return derivedFrom(matrices.dataId as CpuBuffer, {
    layout: [width, offset, ...shape, ...strides],
    bytes: sizeFromShape(shape.slice(0, -2)) * packedBytes(rows, columns, vectors),
    fill: (dataId, address) => packInto(address, { ...matrices, dataId }, vectors),
    undo: isWhole(matrices) ? unpack(matrices, width) : undefined,
  });
}
