import { ALL_DTYPES, array, exact, filled, spec } from '../../authoring';
import type { Draw, NdArray, Spec } from '../../authoring';
import { withFixedRanks } from './ranks';

type Subscript = [
  begin: number[],
  end: number[],
  strides: number[] | undefined,
  beginMask: number,
  endMask: number,
  ellipsisMask: number,
  newAxisMask: number,
  shrinkAxisMask: number,
];

function drawSubscript(draw: Draw, shape: readonly number[]): Subscript {
  const [begin, end, strides]: number[][] = [[], [], []];
  const masks = { begin: 0, end: 0, ellipsis: 0, newAxis: 0, shrink: 0 };
  const push = (flags: (keyof typeof masks)[], first = 0, last = 0, step = 1): void => {
    for (const flag of flags) masks[flag] |= 1 << begin.length;
    begin.push(first);
    end.push(last);
    strides.push(step);
  };
  let newAxes = 8 - shape.length;
  for (let axis = 0; axis < shape.length; axis++) {
    const length = shape[axis];
    if (newAxes > 0 && draw.bool(0.15)) {
      newAxes--;
      push(['newAxis'], draw.int(0, 3));
    }
    if (masks.ellipsis === 0 && draw.bool(0.1)) break;
    if (masks.ellipsis === 0 && draw.bool(0.2)) {
      push(['ellipsis'], draw.int(0, 3));
      axis += draw.int(0, shape.length - axis) - 1;
    } else if (length > 0 && draw.bool(0.15)) push(['shrink'], draw.int(-length, length - 1));
    else {
      const step = draw.pick(1, 1, 1, 1, -1, -1, 2, -2, 3, -5, 2 ** 31 - 1);
      // Mostly wide and the right way round, or nearly every result of a high rank would be empty.
      const margin = Math.floor(length / 3);
      const near = [draw.int(0, margin), length - draw.int(0, margin)];
      const [first, last] = step > 0 ? near : [near[1] - 1, near[0] - 1 - length];
      const open = (['begin', 'end'] as const).filter(() => draw.bool(0.25));
      const wild = (): number => draw.int(-length - 2, length + 2);
      push(
        open,
        draw.bool(0.1) ? wild() : first - draw.pick(0, length),
        draw.bool(0.1) ? wild() : last,
        step,
      );
    }
  }
  const given = strides.every((step) => step === 1) ? draw.optional(strides) : strides;
  return [begin, end, given, masks.begin, masks.end, masks.ellipsis, masks.newAxis, masks.shrink];
}

/** Lists the positions that each entry picks, one by one. */
function stridedSlice(x: NdArray, ...[begin, end, strides, ...masks]: Subscript): NdArray {
  const picks: number[][] = [];
  const shape: number[] = [];
  const takeWholeUpTo = (axis: number): void => {
    for (const length of x.shape.slice(picks.length, axis)) {
      picks.push(Array.from({ length }, (_, i) => i));
      shape.push(length);
    }
  };
  begin.forEach((first, entry) => {
    const [openBegin, openEnd, isEllipsis, isNew, shrinks] = masks.map((mask) => mask & (1 << entry));
    const [length, step] = [x.shape[picks.length], strides?.[entry] ?? 1];
    const wrap = (i: number): number => (i < 0 ? i + length : i);
    if (isEllipsis)
      takeWholeUpTo(x.rank - begin.filter((_, later) => later > entry && !(masks[3] & (1 << later))).length);
    else if (isNew) shape.push(1);
    else if (shrinks) picks.push([wrap(first)]);
    else {
      const walk = Array.from({ length }, (_, i) => (step > 0 ? i : length - 1 - i));
      const within = walk.filter(
        (i) => (openBegin || (i - wrap(first)) * step >= 0) && (openEnd || (wrap(end[entry]) - i) * step > 0),
      );
      picks.push(within.filter((_, i) => i % step === 0));
      shape.push(picks[picks.length - 1].length);
    }
  });
  takeWholeUpTo(x.rank);
  const box = x.rearrange(
    picks.map(({ length }) => length),
    (index) => index.map((i, axis) => picks[axis][i]),
  );
  return box.reshape(shape);
}

export const sliceSpecs: Spec[] = [
  ...withFixedRanks('slice', (op, shape) =>
    spec(op, {
      dtypes: ALL_DTYPES,
      args: (draw) => {
        const x = draw.tensor(shape(draw));
        const lengths = x.shape.slice(0, draw.bool(0.2) ? draw.int(0, x.rank) : x.rank);
        const cut = (length: number): number =>
          draw.bool() ? 0 : draw.int(0, draw.bool(0.9) ? length >> 1 : length);
        const begin = lengths.map(cut);
        const size = lengths.map((length, axis) =>
          draw.bool(0.2) ? -1 : length - begin[axis] - cut(length - begin[axis]),
        );
        const isPlain = begin.length === 1 && draw.bool();
        return [x, isPlain ? begin[0] : begin, draw.optional(isPlain ? size[0] : size)];
      },
      reference: (x, begin, size) => {
        const origin = x.shape.map((_, axis) => [begin].flat()[axis] ?? 0);
        const sizes = x.shape.map((_, axis) => [size].flat()[axis] ?? -1);
        return x.rearrange(
          sizes.map((length, axis) => (length < 0 ? x.shape[axis] - origin[axis] : length)),
          (index) => index.map((i, axis) => i + origin[axis]),
        );
      },
      accuracy: exact,
      refuses: {
        'a negative begin': [filled([3]), [-1], [1]],
        'a begin past the end': [filled([3]), [4], [-1]],
        'a size past the end': [filled([3, 3]), [0, 2], [1, 2]],
        'a negative size': [filled([3]), [0], [-2]],
        'too many axes': [filled([3]), [0, 0], [1, 1]],
      },
    }),
  ),
  spec('stridedSlice', {
    dtypes: ALL_DTYPES,
    args: (draw): [NdArray, ...Subscript] => {
      const x = draw.tensor();
      return [x, ...drawSubscript(draw, x.shape)];
    },
    reference: stridedSlice,
    accuracy: exact,
    examples: [
      [array([1, 2, 3]), [-1], [0], [1], 0, 0, 0, 0, 1],
      [array([1, 2, 3]), [9], [-9], [-1], 0, 0, 0, 0, 0],
      [array([[1, 2, 3]]), [0, 0], [0, 0], [1, 1], 0, 0, 1, 2, 0],
      [array(7), [0], [0], [1], 0, 0, 0, 1, 0],
    ],
    refuses: {
      'a stride of 0': [filled([3]), [0], [3], [0]],
      'two ellipses': [filled([3, 3]), [0, 0], [3, 3], [1, 1], 0, 0, 3],
      'an index out of range': [filled([3]), [3], [4], [1], 0, 0, 0, 0, 1],
      'too many axes': [filled([3]), [0, 0], [1, 1], [1, 1]],
      'lists of unequal lengths': [filled([3, 3]), [0, 0], [1], [1, 1]],
    },
    effort: 2,
  }),
];
