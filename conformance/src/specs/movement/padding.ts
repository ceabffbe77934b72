import { ALL_DTYPES, exact, filled, spec } from '../../authoring';
import type { Draw, NdArray, Spec } from '../../authoring';
import { withFixedRanks } from './ranks';

/** Pads up to three axes, so that a high rank does not multiply the size out of hand. */
function drawPaddings(draw: Draw, shape: readonly number[], most: (length: number) => number): number[][] {
  const padded = draw.permutation(shape.length).slice(0, draw.int(1, 3));
  return shape.map((length, axis) =>
    draw.list(2, () => (padded.includes(axis) ? draw.int(0, most(length)) : 0)),
  );
}

/** `source` maps a position, counted from the first element of its axis, to the one that it reads. */
function padded(
  x: NdArray,
  paddings: number[][],
  source: (i: number, length: number) => number,
  outside = 0,
): NdArray {
  const shape = paddings.map(([before, after], axis) => before + x.shape[axis] + after);
  return x.rearrange(
    shape,
    (index) => index.map((i, axis) => source(i - paddings[axis][0], x.shape[axis])),
    outside,
  );
}

const CONSTANTS = {
  float32: [0, -0, 1.5, -Infinity, NaN],
  complex64: [0, -2.5],
  int32: [0, 7, 2 ** 31 - 1, -(2 ** 31)],
  bool: [0, 1],
  string: [0],
};

export const paddingSpecs: Spec[] = [
  ...withFixedRanks('pad', (op, shape, rank) =>
    spec(op, {
      dtypes: ALL_DTYPES,
      args: (draw) => {
        const x = draw.tensor(shape(draw, { budget: draw.budget / 2 }));
        const paddings = drawPaddings(draw, x.shape, (length) => Math.min(length + 1, 9));
        const value = draw.forGradient ? 1.5 : draw.pick(...CONSTANTS[draw.dtype]);
        return [x, rank === 1 ? paddings[0] : paddings, draw.optional(value)];
      },
      reference: (x, paddings, value) =>
        padded(x, (rank === 1 ? [paddings] : paddings) as number[][], (i) => i, value),
      accuracy: exact,
      refuses: {
        'too few pairs': [filled([2, 2]), [[1, 1]]],
        'three numbers for an axis': [filled([2]), [[1, 1, 1]]],
        'a negative padding': [filled([2]), [[-1, 0]]],
        'a number around strings': [filled([2], 'string'), [[1, 0]], 1],
      },
    }),
  ),
  spec('mirrorPad', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const x = draw.tensor(draw.shape({ budget: draw.budget / 4 }));
      const mode = draw.pick('reflect', 'symmetric');
      return [
        x,
        drawPaddings(draw, x.shape, (length) => Math.max(0, mode === 'reflect' ? length - 1 : length)),
        mode,
      ];
    },
    reference: (x, paddings, mode) => {
      // The mirror stands on the outermost element, or half a step beyond it.
      const beyond = mode === 'reflect' ? 0 : 0.5;
      return padded(x, paddings, (i, length) =>
        i < 0 ? -2 * beyond - i : i < length ? i : 2 * (length - 1 + beyond) - i,
      );
    },
    accuracy: exact,
    refuses: {
      'a reflection as long as the axis': [filled([2]), [[2, 0]], 'reflect'],
      'a mirror image longer than the axis': [filled([2]), [[0, 3]], 'symmetric'],
      'an unknown mode': [filled([2]), [[1, 1]], 'wrap'],
    },
  }),
];
