import {
  ALL_DTYPES,
  array,
  build,
  dotProduct,
  exact,
  filled,
  NdArray,
  scatterSums,
  sizeOf,
  spec,
} from '../../authoring';
import type { Draw, DType, Spec } from '../../authoring';
import {
  drawCoordinates,
  drawPositions,
  FAR_COORDINATES,
  FAR_INDICES,
  ints,
  pickedOffsets,
} from './coordinates';

const SUMMED_DTYPES: DType[] = ['float32', 'int32', 'bool', 'complex64'];

/** The arguments of a scatter. Coordinates of one number come now and then as plain positions. */
function drawScatter(draw: Draw): [indices: NdArray, updates: NdArray, shape: number[]] {
  const { shape, indices, picked } = drawCoordinates(draw, 1);
  const isPlain = indices.rank === 2 && indices.shape[1] === 1 && draw.bool();
  return [isPlain ? indices.reshape([indices.size]) : indices, draw.tensor(picked), shape];
}

function targetOffsets(indices: NdArray, shape: readonly number[]): Int32Array {
  return pickedOffsets(indices.rank < 2 ? indices.reshape([indices.size, 1]) : indices, shape);
}

function replace(tensor: NdArray, indices: NdArray, updates: NdArray): NdArray {
  const values = tensor.values.slice();
  targetOffsets(indices, tensor.shape).forEach((offset, i) => (values[offset] = updates.values[i]));
  return new NdArray(tensor.shape, tensor.dtype, values);
}

/** Counts along the last axis of `x`. */
function bincount(x: NdArray, weights: NdArray, size: number, binaryOutput = false): NdArray {
  const length = x.shape[x.rank - 1];
  const counts = scatterSums(
    x.shape.with(-1, size),
    (add) =>
      x.values.forEach((bin, i) => {
        if (bin < size)
          add(Math.floor(i / length) * size + bin, weights.size > 0 && !binaryOutput ? weights.values[i] : 1);
      }),
    weights.dtype,
  );
  return binaryOutput ? counts.map((count) => count > 0) : counts;
}

function drawCounted(draw: Draw, shape: number[]): [x: NdArray, weights: NdArray, size: number] {
  const size = draw.size({ budget: draw.budget / (shape.length === 2 ? Math.max(1, shape[0]) : 1) });
  return [
    drawPositions(draw, shape, size + 2),
    draw.tensor(draw.bool(0.3) && !draw.forGradient ? [0] : shape),
    size,
  ];
}

const zeros = (...shape: number[]): NdArray => filled(shape, 'float32', 0);
const counting = (count: number): NdArray => build([count], (_, i) => i + 1);
const square = (...values: number[]): NdArray => array(values).reshape([2, 2]);

const countRefusals = {
  'a negative number': [ints([-1]), filled([0]), 2],
  'floats to count': [filled([1]), filled([0]), 2],
  'too few weights': [ints([0, 1]), filled([1]), 2],
  'a negative size': [ints([0]), filled([0]), -1],
};

export const scatterSpecs: Spec[] = [
  spec('scatterND', {
    dtypes: SUMMED_DTYPES,
    args: drawScatter,
    reference: (indices, updates, shape) =>
      scatterSums(
        shape,
        (add) => targetOffsets(indices, shape).forEach((offset, i) => add(offset, updates.values[i])),
        updates.dtype,
      ),
    planewise: true,
    accuracy: dotProduct(),
    examples: [
      // Runs of duplicates that begin and end off every block size.
      [
        build([70001], (_, i) => Number(i > 33) + Number(i > 1100) + Number(i > 69000), 'int32'),
        build([70001], (_, i) => i, 'int32'),
        [5],
      ],
      [ints([0, 1, 1, 2]), array([1, Infinity, NaN, 2]), [3]],
    ],
    refuses: {
      'a column past its axis, though inside the tensor': [ints([[0, 3]]), filled([1]), [3, 3]],
      'a negative index': [ints([-1]), filled([1]), [3]],
      'float indices': [filled([1]), filled([1]), [3]],
      'scalar indices': [ints(0), filled([1]), [3]],
      'a scalar update': [ints([0]), filled([]), [3]],
      'too few updates': [ints([0, 1]), filled([1]), [3]],
      'slices of another shape': [ints([0]), filled([1, 3]), [3, 2]],
      'coordinates that are too long': [ints([[0, 0]]), filled([1]), [3]],
      'coordinates far outside': [FAR_COORDINATES, counting(12), [2, 2]],
    },
    unseen: {
      'a column past its axis, though inside the tensor': zeros(3, 3),
      'a negative index': zeros(3),
      'coordinates far outside': square(0, 6, 0, 12),
    },
    effort: 2,
  }),
  spec('tensorScatterUpdate', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const [indices, updates, shape] = drawScatter(draw);
      return [draw.tensor(shape), indices, updates];
    },
    reference: replace,
    planewise: true,
    accuracy: exact,
    refuses: {
      'an index out of range': [filled([3, 3]), ints([[0, 3]]), array([7])],
      'updates of another dtype': [filled([3]), ints([0]), filled([1], 'int32')],
      'too many updates': [filled([3]), ints([0]), filled([2])],
      'coordinates far outside': [square(-1, -2, -3, -4), FAR_COORDINATES, counting(12)],
    },
    unseen: { 'an index out of range': filled([3, 3]), 'coordinates far outside': square(-1, 6, -3, 12) },
  }),
  spec('sparseToDense', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const shape = draw.shape({ minRank: 1, min: 1 });
      const count = draw.size({ budget: draw.budget / 4 });
      const columns = shape.map((length) => drawPositions(draw, [count], length).values);
      const indices = build([count, shape.length], ([i, axis]) => columns[axis][i], 'int32');
      const plain = shape.length === 1 && draw.bool() ? indices.reshape(count === 1 ? [] : [count]) : indices;
      return [plain, draw.tensor(draw.bool(0.2) ? [] : [count]), shape, draw.optional(draw.tensor([]))];
    },
    reference: (indices, values, shape, defaultValue = new NdArray([], values.dtype, [0])) =>
      replace(defaultValue.broadcastTo(shape), indices, values.broadcastTo([indices.shape[0] ?? 1])),
    planewise: true,
    accuracy: exact,
    refuses: {
      'an index out of range': [ints([[0, 2]]), filled([1]), [2, 2]],
      'coordinates that are too short': [ints([0]), filled([1]), [2, 2]],
      'too many values': [ints([0]), filled([2]), [2]],
      'a default of another dtype': [ints([0]), filled([1]), [2], ints(0)],
    },
    unseen: { 'an index out of range': zeros(2, 2) },
  }),
  spec('unsortedSegmentSum', {
    dtypes: SUMMED_DTYPES,
    args: (draw) => {
      const x = draw.tensor(draw.shape({ minRank: 1 }));
      const list = x.shape.slice(0, draw.bool(0.7) ? 1 : draw.int(1, x.rank));
      const count = draw.size({ budget: Math.max(2, sizeOf(list)) });
      const ignored = draw.pick(-1, -7, -(2 ** 31));
      return [x, drawPositions(draw, list, count + 1).map((id) => (id < count ? id : ignored)), count];
    },
    reference: (x, ids, count) => {
      const slice = x.shape.slice(ids.rank);
      const width = sizeOf(slice);
      const sum = (add: (offset: number, term: number) => void): void =>
        x.values.forEach((value, i) => {
          const id = ids.values[Math.floor(i / width)];
          if (id >= 0) add(id * width + (i % width), value);
        });
      return scatterSums([count, ...slice], sum, x.dtype);
    },
    planewise: true,
    accuracy: dotProduct(),
    refuses: {
      'an id that is too large': [filled([1]), ints([2]), 2],
      'too few ids': [filled([2]), ints([0]), 2],
      'a fractional count': [filled([1]), ints([0]), 1.5],
      'ids far outside': [counting(6), ints(FAR_INDICES), 2],
    },
    unseen: { 'an id that is too large': zeros(2), 'ids far outside': array([0, 6]) },
  }),
  spec('bincount', {
    dtypes: ['float32', 'int32'],
    args: (draw) => drawCounted(draw, draw.shape()),
    reference: (x, weights, size) => bincount(x.reshape([x.size]), weights, size),
    accuracy: dotProduct(),
    refuses: countRefusals,
    unseen: { 'a negative number': zeros(2) },
  }),
  spec('denseBincount', {
    dtypes: ['float32', 'int32'],
    args: (draw) => [
      ...drawCounted(draw, draw.shape({ minRank: 1, maxRank: 2 })),
      draw.optional(draw.bool(0.3)),
    ],
    reference: bincount,
    accuracy: dotProduct(),
    refuses: { ...countRefusals, 'rank 3': [ints([[[0]]]), filled([0]), 2] },
    unseen: { 'a negative number': zeros(2) },
  }),
  spec('math.confusionMatrix', {
    dtypes: ['int32'],
    args: (draw) => {
      const [shape, classes] = [[draw.size()], draw.size({ min: 1, budget: Math.sqrt(draw.budget) })];
      return [drawPositions(draw, shape, classes), drawPositions(draw, shape, classes), classes];
    },
    reference: (labels, predictions, classes) =>
      scatterSums(
        [classes, classes],
        (add) => labels.values.forEach((label, i) => add(label * classes + predictions.values[i], 1)),
        'int32',
      ),
    accuracy: exact,
    refuses: {
      'a class out of range': [ints([0]), ints([2]), 2],
      'unequal lengths': [ints([0]), ints([0, 1]), 2],
      matrices: [ints([[0]]), ints([[0]]), 2],
      'no classes': [ints([]), ints([]), 0],
    },
    unseen: { 'a class out of range': filled([2, 2], 'int32', 0) },
    refusesDtypes: [],
    effort: 0.5,
  }),
];
