import {
  ALL_DTYPES,
  array,
  build,
  exact,
  filled,
  indexOf,
  NUMERIC_DTYPES,
  offsetOf,
  pairwise,
  scatterSums,
  sizeOf,
  spec,
} from '../../authoring';
import type { Draw, NdArray, Spec } from '../../authoring';
import { drawSorted, flatInts, pickRows } from './lists';

/** The indices of entries in any order, some of them twice. */
function drawEntries(draw: Draw, shape: number[]): NdArray {
  const count = sizeOf(shape) > 0 ? draw.size({ budget: draw.budget / 8 }) : 0;
  const offsets = [...draw.indices([count], Math.max(sizeOf(shape), 1)).values];
  return flatInts(
    offsets.flatMap((offset) => indexOf(shape, offset)),
    [count, shape.length],
  );
}

function entriesOf({ values, shape: [count, rank] }: NdArray): number[][] {
  return Array.from({ length: count }, (_, entry) => [...values.subarray(entry * rank, (entry + 1) * rank)]);
}

const fillEmptyRows = spec('sparse.sparseFillEmptyRows', {
  dtypes: ALL_DTYPES,
  args: (draw) => {
    const shape = draw.shape({ minRank: 1, maxRank: 4, budget: draw.budget / 4 });
    const indices = drawEntries(draw, shape);
    return [indices, draw.tensor([indices.shape[0]]), flatInts(shape), draw.tensor([])];
  },
  reference: (indices, values, { values: shape }, defaultValue) => {
    const given = entriesOf(indices).map((index, entry) => ({ index, entry }));
    const usedRows = new Set(given.map(({ index }) => index[0]));
    const isEmpty = build([shape[0]], ([row]) => !usedRows.has(row), 'bool');
    const added = [...isEmpty.values].flatMap((empty, row) =>
      empty ? [{ index: Array.from(shape, (_, axis) => (axis ? 0 : row)), entry: -1 }] : [],
    );
    const all = [...given, ...added].sort((a, b) => a.index[0] - b.index[0]);
    const places = new Map(all.map(({ entry }, place) => [entry, place]));
    return {
      outputIndices: flatInts(
        all.flatMap(({ index }) => index),
        [all.length, shape.length],
      ),
      outputValues: pickRows(
        values,
        all.map(({ entry }) => entry),
        [all.length],
        defaultValue,
      ),
      emptyRowIndicator: isEmpty,
      reverseIndexMap: flatInts(given.map(({ entry }) => places.get(entry) ?? -1)),
    };
  },
  accuracy: exact,
  refuses: {
    'a row past the last': [flatInts([2, 0], [1, 2]), filled([1]), flatInts([2, 2]), filled([])],
    'more values than indices': [flatInts([0, 0], [1, 2]), filled([2]), flatInts([2, 2]), filled([])],
    'a default of another dtype': [
      flatInts([0, 0], [1, 2]),
      filled([1]),
      flatInts([2, 2]),
      filled([], 'int32'),
    ],
    'rows that no tensor can hold': [
      flatInts([0, 0], [1, 2]),
      filled([1]),
      flatInts([2 ** 31 - 1, 2]),
      filled([]),
    ],
  },
  effort: 0.5,
});

const reshape = spec('sparse.sparseReshape', {
  dtypes: ['int32'],
  args: (draw) => {
    const factors = draw.shape({ min: 1, maxRank: 6 });
    const regroup = (): number[] =>
      draw
        .permutation(factors.length)
        .reduce<number[]>(
          (shape, i) =>
            shape.length > 0 && draw.bool() ? shape.with(0, shape[0] * factors[i]) : [factors[i], ...shape],
          [],
        );
    const [from, to] = [regroup(), regroup()];
    const asked = to.length > 0 && draw.bool() ? to.with(draw.int(0, to.length - 1), -1) : to;
    return [drawEntries(draw, from), flatInts(from), flatInts(asked)];
  },
  reference: (indices, inputShape, newShape) => {
    const [from, asked] = [[...inputShape.values], [...newShape.values]];
    const to = asked.map((size) => (size < 0 ? -sizeOf(from) / sizeOf(asked) : size));
    const moved = entriesOf(indices).flatMap((index) => indexOf(to, offsetOf(from, index)));
    return { outputIndices: flatInts(moved, [indices.shape[0], to.length]), outputShape: flatInts(to) };
  },
  accuracy: exact,
  examples: [[flatInts([999_999, 999_998], [1, 2]), flatInts([1e6, 1e6]), flatInts([-1, 1e8])]],
  refuses: {
    'another number of elements': [flatInts([0, 0], [1, 2]), flatInts([2, 3]), flatInts([5])],
    'two unknown sizes': [flatInts([0, 0], [1, 2]), flatInts([2, 3]), flatInts([-1, -1])],
    'negative sizes': [flatInts([0, 0], [1, 2]), flatInts([2, 3]), flatInts([-2, -3])],
    'a size past int32': [flatInts([0, 0], [1, 2]), flatInts([1e6, 1e6]), flatInts([-1])],
    'an index out of range': [flatInts([0, 3], [1, 2]), flatInts([2, 3]), flatInts([6])],
  },
  refusesDtypes: [],
  effort: 0.5,
});

function segmentSpec(kind: 'Sum' | 'Mean'): Spec {
  return spec(`sparse.sparseSegment${kind}`, {
    dtypes: NUMERIC_DTYPES,
    args: (draw) => {
      const shape = draw.shape({ minRank: 1, maxRank: 5 });
      const count = draw.int(0, 2 * shape[0]);
      // A mean of int32 is taken in floats.
      const data = draw.tensor(shape, kind === 'Mean' && draw.dtype === 'int32' ? { range: [-99, 99] } : {});
      return [
        data,
        draw.indices([count], shape[0] || 1),
        flatInts(drawSorted(draw, count, draw.int(1, count + 2))),
      ];
    },
    reference: (data, indices, { values: ids }) => {
      const width = sizeOf(data.shape.slice(1));
      const sizes = new Float64Array((ids.at(-1) ?? -1) + 1);
      for (const id of ids) sizes[id]++;
      const sums = scatterSums(
        data.shape.with(0, sizes.length),
        (add) =>
          ids.forEach((id, i) => {
            for (let j = 0; j < width; j++) add(id * width + j, data.values[indices.values[i] * width + j]);
          }),
        data.dtype,
      );
      return kind === 'Sum' ? sums : sums.map((sum, i) => sum / (sizes[Math.floor(i / width)] || 1));
    },
    planewise: true,
    accuracy: pairwise(kind === 'Mean' ? 3 : 0),
    refuses: {
      'a scalar': [filled([]), flatInts([]), flatInts([])],
      'ids out of order': [array([1, 2]), flatInts([0, 1]), flatInts([1, 0])],
      'a negative id': [array([1, 2]), flatInts([0]), flatInts([-1])],
      'an index out of range': [array([1, 2]), flatInts([2]), flatInts([0])],
      'more ids than indices': [array([1, 2]), flatInts([0]), flatInts([0, 0])],
      'segments that no tensor can hold': [filled([1, 4]), flatInts([0]), flatInts([2 ** 30])],
    },
    effort: 0.5,
  });
}

export const sparseSpecs: Spec[] = [fillEmptyRows, reshape, segmentSpec('Sum'), segmentSpec('Mean')];
