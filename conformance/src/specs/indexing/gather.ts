import { ALL_DTYPES, array, axesOf, exact, filled, sizeOf, spec } from '../../authoring';
import type { Spec } from '../../authoring';
import {
  drawCoordinates,
  drawPositions,
  FAR_COORDINATES,
  FAR_INDICES,
  ints,
  pickedOffsets,
} from './coordinates';

const matrix = array([1, 2, 3, 4]).reshape([2, 2]);

export const gatherSpecs: Spec[] = [
  spec('gather', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const x = draw.tensor(draw.shape({ minRank: 1, budget: draw.budget / 2 }));
      const givenAxis = draw.optional(draw.axis(x.rank));
      const [axis] = axesOf(givenAxis ?? 0, x.rank);
      const batchDims = draw.bool() ? 0 : draw.int(0, axis);
      const length = x.shape[axis];
      const picks = length === 0 ? [0] : draw.shape({ maxRank: Math.min(2, 9 - x.rank), budget: 2 * length });
      const indices = drawPositions(draw, [...x.shape.slice(0, batchDims), ...picks], length);
      const fromBack = picks.length > 0 && draw.bool(0.2);
      return [x, indices, givenAxis, fromBack ? -picks.length : batchDims || undefined];
    },
    reference: (x, indices, givenAxis = 0, givenBatchDims = 0) => {
      const [[axis], [batchDims]] = [axesOf(givenAxis, x.rank), axesOf(givenBatchDims, indices.rank)];
      const picks = indices.shape.slice(batchDims);
      const [count, inner] = [sizeOf(picks), sizeOf(x.shape.slice(axis + 1))];
      const outer = sizeOf(x.shape.slice(batchDims, axis));
      const shape = x.shape.toSpliced(axis, 1, ...picks);
      const offsets = new Int32Array(sizeOf(shape)).map((_, i) => {
        const [line, pick] = [Math.floor(i / inner / count), Math.floor(i / inner) % count];
        const index = indices.values[Math.floor(line / outer) * count + pick];
        return (line * x.shape[axis] + index) * inner + (i % inner);
      });
      return x.take(shape, offsets);
    },
    accuracy: exact,
    refuses: {
      'a negative index': [filled([3]), ints([-1])],
      'an index past its axis': [filled([2, 3]), ints([2])],
      'an index into nothing': [filled([0]), ints([0])],
      'float indices': [filled([3]), filled([1])],
      'a batch that reaches the axis': [filled([2, 2]), ints([[0], [1]]), 0, 1],
      'unequal batches': [filled([2, 2]), ints([[0]]), 1, 1],
      'indices far outside': [matrix, ints(FAR_INDICES)],
      'an index into the next of a batch': [matrix, ints([[2], [-1]]), 1, 1],
    },
    unseen: {
      'a negative index': array([0]),
      'an index past its axis': filled([1, 3], 'float32', 0),
      'an index into nothing': array([0]),
      'indices far outside': array([...new Array<number>(10).fill(0), 3, 4]).reshape([6, 2]),
      'an index into the next of a batch': array([[0], [0]]),
    },
    effort: 2,
  }),
  spec('gatherND', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const { shape, indices } = drawCoordinates(draw, 0);
      return [draw.tensor(shape), indices];
    },
    reference: (x, indices) =>
      x.take(
        [...indices.shape.slice(0, -1), ...x.shape.slice(indices.shape.at(-1))],
        pickedOffsets(indices, x.shape),
      ),
    accuracy: exact,
    refuses: {
      'a column past its axis, though inside the tensor': [filled([3, 3]), ints([[0, 3]])],
      'a negative column': [filled([3, 3]), ints([[1, -1]])],
      'coordinates that are too long': [filled([3]), ints([[0, 0]])],
      'scalar indices': [filled([3]), ints(0)],
      'float indices': [filled([3]), filled([1, 1])],
      'coordinates far outside': [matrix, FAR_COORDINATES],
    },
    unseen: {
      'a column past its axis, though inside the tensor': array([0]),
      'a negative column': array([0]),
      'coordinates far outside': array([0, 0, 0, 0, 0, 2, 0, 0, 0, 0, 0, 4]),
    },
  }),
];
