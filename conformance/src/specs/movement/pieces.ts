import { ALL_DTYPES, array, axesOf, build, exact, filled, NdArray, sizeOf, spec } from '../../authoring';
import type { Draw, Spec } from '../../authoring';
import { withFixedRanks } from './ranks';

/** Mostly a few, and now and then more than a kernel can bind. */
function drawCount(draw: Draw): number {
  return draw.bool(0.8) || draw.forGradient ? draw.int(1, 4) : draw.pick(8, 9, 17, 70);
}

/** Lengths, some of them 0, that add up to `total`. */
function drawParts(draw: Draw, total: number): number[] {
  const cuts = draw.list(drawCount(draw) - 1, () => draw.int(0, total)).sort((a, b) => a - b);
  return [...cuts, total].map((cut, i) => cut - (cuts[i - 1] ?? 0));
}

function concat(xs: readonly NdArray[], givenAxis = 0): NdArray {
  const [axis] = axesOf(givenAxis, xs[0].rank);
  const shape = xs[0].shape.with(
    axis,
    xs.reduce((total, x) => total + x.shape[axis], 0),
  );
  const rows = sizeOf(shape.slice(0, axis));
  const values: number[] = [];
  for (let row = 0; row < rows; row++) {
    for (const x of xs)
      for (let i = 0; i < x.size / rows; i++) values.push(x.values[row * (x.size / rows) + i]);
  }
  return new NdArray(shape, xs.some((x) => x.dtype === 'float32') ? 'float32' : xs[0].dtype, values);
}

function split(x: NdArray, splits: number | readonly number[], givenAxis = 0): NdArray[] {
  const [axis] = axesOf(givenAxis, x.rank);
  const given = typeof splits === 'number' ? new Array<number>(splits).fill(x.shape[axis] / splits) : splits;
  const rest = given.reduce((left, length) => left - Math.max(length, 0), x.shape[axis]);
  let end = 0;
  return given.map((size) => {
    const start = end;
    end += size < 0 ? rest : size;
    return x.rearrange(x.shape.with(axis, end - start), (index) => index.with(axis, index[axis] + start));
  });
}

const manyRows = Array.from({ length: 1000 }, (_, piece) => build([2, piece % 3], (__, i) => 10 * piece + i));

export const pieceSpecs: Spec[] = [
  ...withFixedRanks('concat', (op, drawShape) =>
    spec(op, {
      dtypes: ALL_DTYPES,
      args: (draw) => {
        const shape = drawShape(draw, { minRank: 1 });
        const axis = draw.optional(draw.axis(shape.length));
        const parts = drawParts(draw, shape.at(axis ?? 0) ?? 0);
        return [parts.map((length) => draw.tensor(shape.with(axis ?? 0, length))), axis];
      },
      reference: concat,
      planewise: true,
      accuracy: exact,
      examples: [
        [manyRows, 1],
        [[array([1], 'int32'), array([0.5])], 0],
      ],
      refuses: {
        'no tensors': [[]],
        scalars: [[filled([]), filled([])]],
        'other sizes that differ': [[filled([1, 2]), filled([1, 3])], 0],
        'an empty tensor that does not fit': [[filled([1, 2]), filled([0, 3])], 0],
        'unequal ranks': [[filled([2]), filled([2, 1])], 0],
        'strings beside numbers': [[filled([1]), filled([1], 'string')]],
      },
    }),
  ),
  spec('stack', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const count = drawCount(draw);
      const shape = draw.shape({ maxRank: 7, budget: draw.budget / count });
      return [draw.list(count, () => draw.tensor(shape)), draw.optional(draw.axis(shape.length + 1))];
    },
    reference: (xs, givenAxis = 0) => {
      const [axis] = axesOf(givenAxis, xs[0].rank + 1);
      return concat(
        xs.map((x) => x.reshape(x.shape.toSpliced(axis, 0, 1))),
        axis,
      );
    },
    planewise: true,
    accuracy: exact,
    refuses: {
      'no tensors': [[]],
      'unequal shapes': [[filled([2]), filled([3])]],
      'unequal dtypes': [[filled([2]), filled([2], 'int32')]],
      'an axis out of range': [[filled([2])], 2],
    },
  }),
  spec('split', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const shape = draw.shape({ minRank: 1 });
      const axis = draw.optional(draw.axis(shape.length));
      const length = shape.at(axis ?? 0) ?? 0;
      if (draw.bool(0.4)) {
        const count = draw.int(1, 4);
        return [draw.tensor(shape.with(axis ?? 0, count * Math.ceil(length / count))), count, axis];
      }
      const parts = drawParts(draw, length);
      return [draw.tensor(shape), draw.bool() ? parts : parts.with(draw.int(0, parts.length - 1), -1), axis];
    },
    reference: split,
    accuracy: exact,
    refuses: {
      'a count that does not divide': [filled([5]), 2],
      'no parts': [filled([0]), 0],
      'sizes that fall short': [filled([5]), [2, 2]],
      'sizes that are too large': [filled([5]), [6, -1]],
      'two open sizes': [filled([5]), [-1, -1]],
    },
  }),
  spec('unstack', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const count = drawCount(draw);
      const shape = draw.shape({ maxRank: 7, budget: draw.budget / count });
      const axis = draw.optional(draw.axis(shape.length + 1));
      return [draw.tensor(shape.toSpliced(axesOf(axis ?? 0, shape.length + 1)[0], 0, count)), axis];
    },
    reference: (x, axis = 0) =>
      split(x, new Array<number>(x.shape.at(axis) ?? 0).fill(1), axis).map((piece) =>
        piece.reshape(x.shape.toSpliced(axis, 1)),
      ),
    accuracy: exact,
    examples: [[filled([0, 2]), 0]],
    refuses: { 'a scalar': [filled([])], 'an axis out of range': [filled([2]), 1] },
  }),
];
