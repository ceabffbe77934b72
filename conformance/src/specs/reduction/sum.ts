import { filled, pairwise, spec, sumAlong } from '../../authoring';
import type { Spec } from '../../authoring';

export const sumSpecs: Spec[] = [
  spec('sum', {
    dtypes: ['float32', 'int32', 'bool', 'complex64'],
    args: (draw) => {
      const x = draw.tensor();
      return [x, draw.axes(x.rank), draw.optional(draw.bool())];
    },
    reference: (x, axis, keepDims) => sumAlong(x, axis, keepDims, x.dtype === 'bool' ? 'int32' : x.dtype),
    planewise: true,
    accuracy: pairwise(),
    // Equal terms round the same way at every step, so a sum taken in order drifts far.
    examples: [
      [filled([200_000], 'float32', Math.fround(0.1)), undefined, false],
      [filled([40_000, 3], 'float32', Math.fround(0.1)), 0, false],
      [filled([3, 40_000], 'float32', Math.fround(0.1)), 1, false],
    ],
    refuses: { 'an axis out of range': [filled([2, 3]), 2] },
    effort: 3,
  }),
];
