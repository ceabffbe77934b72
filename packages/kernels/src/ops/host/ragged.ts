import { gather, type Tensor } from '@isotensor/core';
import { fromValues, sizeFromShape } from '@isotensor/core/backend';
import {
  checkShape,
  raggedAxes,
  RaggedGather,
  RaggedRange,
  RaggedTensorToTensor,
} from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { allocate, gatherOr, ints } from './results';

interface Rows<T> {
  readonly splits: Tensor;
  readonly items: T;
}

/** Lays `count` rows end to end. Their total length is checked before any item is made. */
function rowsOf<T extends Int32Array | Float32Array>(
  kind: new (length: number) => T,
  count: number,
  lengthOf: (row: number) => number,
  itemOf: (row: number, i: number) => number,
): Rows<T> {
  const splits = allocate(Int32Array, count + 1);
  let total = 0;
  for (let row = 0; row < count; row++) splits[row + 1] = total += lengthOf(row);
  const items = allocate(kind, total);
  for (let row = 0; row < count; row++) {
    for (let i = splits[row]; i < splits[row + 1]; i++) items[i] = itemOf(row, i - splits[row]);
  }
  return { splits: ints(splits), items };
}

defineKernel(RaggedGather, ({ paramsNestedSplits, paramsDenseValues, indices }) => {
  // The inner axes of the indices become ragged axes whose rows are all alike.
  const outputs = indices.shape.slice(1).map((length, axis) => {
    const splits = allocate(Int32Array, sizeFromShape(indices.shape.slice(0, axis + 1)) + 1);
    return ints(splits.map((_, row) => row * length));
  });
  let chosen = indices.dataSync<'int32'>();
  for (const given of paramsNestedSplits) {
    const [rows, bounds] = [chosen, given.dataSync()];
    const lengthOf = (row: number): number => bounds[rows[row] + 1] - bounds[rows[row]];
    const { splits, items } = rowsOf(Int32Array, rows.length, lengthOf, (row, i) => bounds[rows[row]] + i);
    outputs.push(splits);
    chosen = items;
  }
  return [...outputs.slice(indices.rank === 0 ? 1 : 0), gather(paramsDenseValues, ints(chosen))];
});

defineKernel(RaggedRange, ({ starts, limits, deltas }) => {
  const inputs = [starts, limits, deltas];
  const [start, limit, delta] = inputs.map((input) => {
    const values = input.dataSync();
    return (row: number): number => values[row % values.length];
  });
  const dtype = starts.dtype === 'int32' ? 'int32' : 'float32';
  // Rounded as TensorFlow rounds it: in float64, 0 to 0.3 in steps of 0.1 would take a fourth step.
  const round = dtype === 'int32' ? Number : Math.fround;
  const { splits, items } = rowsOf<Int32Array | Float32Array>(
    dtype === 'int32' ? Int32Array : Float32Array,
    inputs.find((input) => input.rank > 0)?.size ?? 1,
    (row) => Math.max(0, Math.ceil(round(round(limit(row) - start(row)) / delta(row)))),
    (row, i) => start(row) + i * delta(row),
  );
  return [splits, fromValues(items, [items.length], dtype)];
});

/** The place of each item in its row. */
function columnsOf(rowIds: Int32Array): Int32Array {
  const columns = new Int32Array(rowIds.length);
  for (let i = 1; i < columns.length; i++) if (rowIds[i] === rowIds[i - 1]) columns[i] = columns[i - 1] + 1;
  return columns;
}

defineKernel(RaggedTensorToTensor, ({ shape, values, defaultValue, rowPartitionTensors }, attrs) => {
  const [valueCount, ...element] = values.shape;
  const axes = raggedAxes(rowPartitionTensors, attrs.rowPartitionTypes, valueCount);
  const columns = axes.map(({ rowIds }) => columnsOf(rowIds));
  const longest = columns.map((places) => places.reduce((most, place) => Math.max(most, place + 1), 0));
  const asked = shape.dataSync();
  const sizes = [axes[0].rowCount, ...longest].map((needed, axis) =>
    asked[axis] >= 0 ? asked[axis] : needed,
  );
  checkShape([...sizes, ...element]);
  const sources = allocate(Int32Array, sizeFromShape(sizes)).fill(valueCount);

  // From the outermost axis in: the offset of each item among those of its axis, or -1 if it is cut off.
  let offsetOf = (row: number): number => (row < sizes[0] ? row : -1);
  axes.forEach(({ rowIds }, axis) => {
    const size = sizes[axis + 1];
    const offsets = columns[axis].map((column, item) => {
      const row = offsetOf(rowIds[item]);
      return row >= 0 && column < size ? row * size + column : -1;
    });
    offsetOf = (item) => offsets[item];
  });
  for (let value = 0; value < valueCount; value++) if (offsetOf(value) >= 0) sources[offsetOf(value)] = value;
  return gatherOr(values, ints(sources, sizes), defaultValue);
});
