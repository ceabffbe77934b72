import {
  ALL_DTYPES,
  array,
  axesOf,
  build,
  exact,
  filled,
  forEachIndex,
  NdArray,
  sizeOf,
  spec,
} from '../../authoring';
import type { Draw, Spec } from '../../authoring';
import { ints } from './coordinates';

/** The slices of `x` at some positions along an axis. */
function along(x: NdArray, axis: number, positions: readonly number[]): NdArray {
  return x.rearrange(x.shape.with(axis, positions.length), (index) =>
    index.with(axis, positions[index[axis]]),
  );
}

/** Text that is the same for equal slices. The zeros are equal, and so are NaNs. */
function sliceTexts(x: NdArray, axis: number): string[] {
  const texts = new Array<string>(x.shape[axis]).fill('');
  forEachIndex(x.shape, (index, i) => (texts[index[axis]] += ` ${x.values[i]} ${x.imag?.[i]}`));
  return texts;
}

/** A tensor whose slices along an axis repeat. */
function withRepeats(draw: Draw, x: NdArray, axis: number): NdArray {
  const length = x.shape[axis];
  return draw.forGradient || length === 0 ? x : along(x, axis, [...draw.indices([length], length).values]);
}

function truePositions(mask: NdArray): number[] {
  return [...mask.values.keys()].filter((i) => mask.values[i]);
}

export const selectSpecs: Spec[] = [
  spec('unique', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const x = draw.tensor(draw.shape({ minRank: 1, budget: draw.budget / 4 }));
      const axis = draw.optional(draw.axis(x.rank));
      return [withRepeats(draw, x, axesOf(axis ?? 0, x.rank)[0]), axis];
    },
    reference: (x, givenAxis = 0) => {
      const [axis] = axesOf(givenAxis, x.rank);
      const texts = sliceTexts(x, axis);
      const firsts = new Map(texts.map((text, i) => [text, i] as const).reverse());
      const kept = [...firsts.values()].sort((a, b) => a - b);
      const places = new Map(kept.map((first, place) => [texts[first], place]));
      return { values: along(x, axis, kept), indices: ints(texts.map((text) => places.get(text) ?? -1)) };
    },
    accuracy: exact,
    examples: [
      [array([-0, NaN, 0, NaN]), 0],
      [
        array([
          ['a b', 'c'],
          ['a', 'b c'],
        ]),
        0,
      ],
    ],
    refuses: { 'a scalar': [filled([])], 'an axis out of range': [filled([2]), 1] },
    effort: 0.5,
  }),
  spec('whereAsync', {
    dtypes: ['bool'],
    args: (draw) => [draw.tensor()],
    reference: (condition) => {
      const coordinates: number[] = [];
      forEachIndex(condition.shape, (index, i) => condition.values[i] && coordinates.push(...index));
      return new NdArray([truePositions(condition).length, condition.rank], 'int32', coordinates);
    },
    accuracy: exact,
    gradient: false,
    refusesDtypes: ['float32', 'int32', 'complex64', 'string'],
    effort: 0.5,
  }),
  spec('booleanMaskAsync', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const x = draw.tensor(draw.shape({ minRank: 1 }));
      const axis = draw.optional(draw.int(0, x.rank - 1));
      const covered = x.shape.slice(axis ?? 0, draw.int((axis ?? 0) + 1, x.rank));
      return [x, draw.tensor(covered, { dtype: 'bool' }), axis];
    },
    reference: (x, mask, axis = 0) =>
      along(x.reshape(x.shape.toSpliced(axis, mask.rank, sizeOf(mask.shape))), axis, truePositions(mask)),
    accuracy: exact,
    gradient: false,
    refuses: {
      'a scalar mask': [filled([2]), filled([], 'bool')],
      'a mask of another shape': [filled([2, 3]), filled([3], 'bool')],
      'a mask of numbers': [filled([2]), filled([2])],
    },
    effort: 0.5,
  }),
  spec('setdiff1dAsync', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const x = draw.tensor([draw.size({ budget: draw.budget / 4 })]);
      return [x, draw.bool(0.7) ? withRepeats(draw, x, 0) : draw.tensor([draw.int(0, 9)])];
    },
    reference: (x, y) => {
      const [texts, excluded] = [sliceTexts(x, 0), new Set(sliceTexts(y, 0))];
      const kept = truePositions(build(x.shape, (_, i) => !excluded.has(texts[i])));
      return [along(x, 0, kept), ints(kept)];
    },
    accuracy: exact,
    gradient: false,
    refuses: { 'a matrix': [filled([1, 1]), filled([1])], 'unequal dtypes': [filled([1]), ints([1])] },
    effort: 0.5,
  }),
];
