import { fromValues, stridesOf } from '@isotensor/core/backend';
import { SparseFillEmptyRows, SparseReshape, sparseShapeAfter } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { allocate, gatherOr, ints } from './results';

defineKernel(SparseFillEmptyRows, ({ indices, values, denseShape, defaultValue }) => {
  const [count, rank] = indices.shape;
  const coordinates = indices.dataSync();
  const [rowCount] = denseShape.dataSync();
  const sizes = allocate(Int32Array, rowCount);
  let total = count + rowCount;
  for (let entry = 0; entry < count; entry++) if (sizes[coordinates[entry * rank]]++ === 0) total--;

  const filledIndices = allocate(Int32Array, total * rank);
  const sources = new Int32Array(total).fill(count);
  const isEmpty = new Uint8Array(rowCount);
  const nextPlace = new Int32Array(rowCount);
  for (let row = 0, place = 0; row < rowCount; place += sizes[row++] || 1) {
    isEmpty[row] = Number(sizes[row] === 0);
    nextPlace[row] = place;
    filledIndices[place * rank] = row;
  }
  const places = new Int32Array(count);
  for (let entry = 0; entry < count; entry++) {
    const place = (places[entry] = nextPlace[coordinates[entry * rank]]++);
    sources[place] = entry;
    for (let axis = 0; axis < rank; axis++)
      filledIndices[place * rank + axis] = coordinates[entry * rank + axis];
  }
  return [
    ints(filledIndices, [total, rank]),
    gatherOr(values, ints(sources), defaultValue),
    fromValues(isEmpty, [rowCount], 'bool'),
    ints(places),
  ];
});

defineKernel(SparseReshape, ({ inputIndices, inputShape, newShape }) => {
  const [count, rank] = inputIndices.shape;
  const coordinates = inputIndices.dataSync();
  const strides = stridesOf([...inputShape.dataSync()]);
  const shape = sparseShapeAfter(inputShape, newShape);
  const moved = allocate(Int32Array, count * shape.length);
  for (let entry = 0; entry < count; entry++) {
    // The dense tensor may be far larger than int32 can count.
    let offset = strides.reduce((sum, stride, axis) => sum + stride * coordinates[entry * rank + axis], 0);
    for (let axis = shape.length - 1; axis >= 0; axis--) {
      const coordinate = (moved[entry * shape.length + axis] = offset % shape[axis]);
      offset = (offset - coordinate) / shape[axis];
    }
  }
  return [ints(moved, [count, shape.length]), ints(shape)];
});
