import { array, axesOf, build, exact, filled, lanesOf, NdArray, sizeOf, spec } from '../../authoring';
import type { Draw, DType, Spec } from '../../authoring';
import { ints } from './coordinates';

const ORDERED_DTYPES: DType[] = ['float32', 'int32', 'bool'];

/** NaN is the greatest, and the zeros are equal. */
function compare(a: number, b: number): number {
  return a < b ? -1 : a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

/** The first `count` along an axis, in order. JavaScript's sort is stable. */
function sorted(
  x: NdArray,
  givenAxis = -1,
  descending = false,
  count?: number,
): { values: NdArray; indices: NdArray } {
  const [axis] = axesOf(givenAxis, x.rank);
  const { lanes, length } = lanesOf(x, axis);
  const inner = sizeOf(x.shape.slice(axis + 1));
  const kept = count ?? length;
  const shape = x.shape.with(axis, kept);
  const [positions, offsets] = [new Float64Array(sizeOf(shape)), new Int32Array(sizeOf(shape))];
  for (let lane = 0; lane * length < x.size; lane++) {
    const values = lanes.values.subarray(lane * length, (lane + 1) * length);
    const order = [...values.keys()].sort((i, j) => (descending ? -1 : 1) * compare(values[i], values[j]));
    for (let place = 0; place < kept; place++) {
      const at = (Math.floor(lane / inner) * kept + place) * inner + (lane % inner);
      [positions[at], offsets[at]] = [order[place], lane * length + order[place]];
    }
  }
  return { values: lanes.take(shape, offsets), indices: new NdArray(shape, 'int32', positions) };
}

/** Now and then with many ties. */
function drawValues(draw: Draw, shape: readonly number[]): NdArray {
  const x = draw.tensor(shape);
  return draw.forGradient || draw.bool(0.7) ? x : x.map((value) => Math.trunc(value) % 3);
}

function drawSort(draw: Draw): [NdArray, number | undefined, boolean | undefined] {
  const x = drawValues(draw, draw.shape({ minRank: 1 }));
  return [x, draw.optional(draw.axis(x.rank)), draw.optional(draw.bool())];
}

function drawSearch(draw: Draw): [sequence: NdArray, values: NdArray] {
  const batch = draw.shape({ maxRank: 2, budget: Math.sqrt(draw.budget) });
  const budget = draw.budget / Math.max(1, sizeOf(batch));
  const [length, count] = [draw.size({ budget }), draw.size({ budget })];
  const sequence = sorted(drawValues(draw, [...batch, length])).values;
  const fresh = drawValues(draw, [...batch, count]);
  // Every other value is one of the row's own, where the two sides differ.
  const own = (i: number): number => sequence.values[Math.floor(i / count) * length + ((7 * i) % length)];
  return [sequence, fresh.map((value, i) => (i % 2 && length > 0 ? own(i) : value))];
}

/** Walks each row's values in order, beside its sequence. */
function searchSorted(sequence: NdArray, values: NdArray, side = 'left'): NdArray {
  const length = sequence.shape[sequence.rank - 1];
  const count = sequence.rank === 1 ? values.size : values.shape[values.rank - 1];
  const order = sorted(values.reshape([count && values.size / count, count])).indices.values;
  const found = new Float64Array(values.size);
  for (let i = 0, passed = 0; i < order.length; i++) {
    const row = Math.floor(i / count);
    const at = row * count + order[i];
    if (i % count === 0) passed = 0;
    const passes = (): boolean =>
      compare(sequence.values[row * length + passed], values.values[at]) < Number(side === 'right');
    while (passed < length && passes()) passed++;
    found[at] = passed;
  }
  return new NdArray(values.shape, 'int32', found);
}

const awkward = array([NaN, 0, -Infinity, -0, 1, NaN, 0, Infinity, 1]);
const sortRefusals = { 'a scalar': [filled([])], 'an axis out of range': [filled([2]), 1] };
const searching = {
  dtypes: ORDERED_DTYPES,
  accuracy: exact,
  gradient: false,
  refuses: {
    'a scalar sequence': [filled([]), filled([1])],
    'unequal batches': [filled([2, 3]), filled([3, 3])],
  },
};

export const sortSpecs: Spec[] = [
  spec('sort', {
    dtypes: ORDERED_DTYPES,
    args: drawSort,
    reference: (x, axis, descending) => sorted(x, axis, descending).values,
    accuracy: exact,
    examples: [
      [awkward, 0, false],
      [awkward, 0, true],
    ],
    refuses: sortRefusals,
  }),
  spec('argSort', {
    dtypes: ORDERED_DTYPES,
    args: drawSort,
    reference: (x, axis, descending) => sorted(x, axis, descending).indices,
    accuracy: exact,
    gradient: false,
    examples: [
      [awkward, 0, false],
      [awkward, 0, true],
    ],
    refuses: sortRefusals,
  }),
  spec('topk', {
    dtypes: ORDERED_DTYPES,
    args: (draw) => {
      const x = drawValues(draw, draw.shape({ minRank: 1 }));
      const length = x.shape[x.rank - 1];
      const k = draw.pick(Math.min(length, draw.int(1, 9)), draw.int(0, length), length);
      return [x, length > 0 ? draw.optional(k) : k, draw.optional(true)];
    },
    reference: (x, k = 1) => sorted(x, -1, true, k),
    accuracy: exact,
    examples: [[awkward, 7, true]],
    refuses: {
      'a scalar': [filled([])],
      'more than there are': [filled([2]), 3],
      'a negative k': [filled([2]), -1],
    },
    effort: 2,
  }),
  spec('inTopKAsync', {
    dtypes: ['float32', 'int32'],
    args: (draw) => {
      const batch = draw.shape({ minRank: 1, maxRank: 3, budget: Math.sqrt(draw.budget) });
      const classes = draw.size({ min: 1, budget: Math.sqrt(draw.budget) });
      return [
        drawValues(draw, [...batch, classes]),
        draw.indices(batch, classes),
        draw.optional(draw.int(1, classes)),
      ];
    },
    reference: (predictions, targets, k = 1) => {
      const best = sorted(predictions, -1, true, k).indices.values;
      return build(
        targets.shape,
        (_, i) => best.subarray(i * k, (i + 1) * k).includes(targets.values[i]),
        'bool',
      );
    },
    accuracy: exact,
    gradient: false,
    refuses: {
      'no batch': [filled([2]), ints(0)],
      'too few targets': [filled([2, 2]), ints([0])],
      'more than there are': [filled([1, 2]), ints([0]), 3],
    },
    effort: 0.5,
  }),
  spec('searchSorted', {
    ...searching,
    args: (draw) => [...drawSearch(draw), draw.optional(draw.pick('left', 'right'))],
    reference: searchSorted,
    examples: [[array([1, 2, 2]), array([[2], [3]]), 'left']],
  }),
  spec('lowerBound', { ...searching, args: drawSearch, reference: searchSorted, effort: 0.25 }),
  spec('upperBound', {
    ...searching,
    args: drawSearch,
    reference: (sequence, values) => searchSorted(sequence, values, 'right'),
    effort: 0.25,
  }),
];
