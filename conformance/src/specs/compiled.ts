// The kernels that a compiler makes of several ops. No public function calls them.
import * as tf from '@isotensor/core';
import {
  anyZero,
  build,
  exact,
  filled,
  NdArray,
  pairwise,
  reduce,
  sizeOf,
  spec,
  sumAlong,
  ulpOf,
  zip,
} from '../authoring';
import type { Draw, Spec } from '../authoring';
import { chain, link, number } from './elementwise/chains';
import { attend, drawUnit } from './nn/sequences';
import { average, greatest, least, perLane } from './reduction/lanes';
import { variance } from './reduction/statistics';

/** [outer, length, inner], mostly rows. */
function drawLines(draw: Draw): number[] {
  return draw.bool(0.6) ? [...draw.sizes(2, { min: 1 }), 1] : draw.sizes(3, { min: 1 });
}

const partOf = (draw: Draw, shape: readonly number[]): number[] =>
  shape.map((size) => (draw.bool() ? size : 1));
const tenth = (...shape: number[]): NdArray => filled(shape, 'float32', Math.fround(0.1));

const sumOfProducts = spec('sum', {
  variant: 'of a chain',
  args: (draw) => {
    const shape = drawLines(draw);
    return [draw.tensor(shape), draw.tensor(partOf(draw, shape))];
  },
  call: (a, b) => chain([a, b], [link('Multiply', 0, 1), link('Sum', 2), link('Neg', 3)], 'FusedReduction'),
  reference: (a, b) =>
    sumAlong(
      zip([a, b], (x, y) => -x * y),
      1,
      true,
    ),
  accuracy: pairwise(1),
  edges: 'none',
  // Equal terms round the same way at every step, so a sum taken in order drifts far.
  examples: [tenth(1, 200_000, 1), tenth(2, 16_000, 1), tenth(3, 1000, 1), tenth(1, 30_000, 3)].map(
    (x): [NdArray, NdArray] => [x, filled([1, 1, 1])],
  ),
  gradient: false,
  refuses: {
    'a matrix': [filled([2, 3]), filled([2, 3])],
    'empty lines': [filled([2, 0, 1]), filled([1, 1, 1])],
  },
  effort: 2,
});

const maskedRange = spec('max', {
  variant: 'of a chain',
  args: (draw) => {
    const shape = drawLines(draw);
    return [draw.tensor(shape), draw.tensor(partOf(draw, shape), { dtype: 'bool' })];
  },
  call: (x, mask) =>
    chain(
      [x, mask],
      [
        number(1),
        link('Select', 1, 0, 2),
        link('Max', 3),
        link('Min', 3),
        link('Less', 5, 2),
        link('Select', 6, 4, 2),
      ],
      'FusedReduction',
    ),
  reference: (x, mask) => {
    const masked = zip([x, mask], (value, holds) => (holds ? value : 1));
    return reduce(masked, 1, true, (lane) => (least(lane) < 1 ? greatest(lane) : 1));
  },
  accuracy: anyZero(exact),
  computes: true,
  gradient: false,
});

const layerNorm = spec('layerNorm', {
  variant: 'as a chain',
  args: (draw) => {
    const shape = drawLines(draw);
    return [draw.tensor(shape), draw.tensor(partOf(draw, shape)), draw.float(0.01, 0.5)];
  },
  call: (x, scale, epsilon) =>
    chain(
      [x, scale],
      [
        ...[number(epsilon), link('Mean', 0), link('Sub', 0, 3), link('Square', 4), link('Mean', 5)],
        ...[link('Add', 6, 2), link('Rsqrt', 7), link('Multiply', 4, 8), link('Multiply', 9, 1)],
      ],
      'FusedReduction',
    ),
  reference: (x, scale, epsilon) => {
    const deviation = perLane(x, 1, (lane) => Math.sqrt(variance(lane) + epsilon));
    const size = perLane(x, 1, (lane) => average(lane.map(Math.abs)));
    return zip([x, perLane(x, 1, average), deviation, scale], (a, m, d, g) => ((a - m) / d) * g).withScale(
      zip([x, size, deviation, scale], (a, m, d, g) => ((Math.abs(a) + m) / d) * Math.abs(g)),
    );
  },
  accuracy: ulpOf(48, 'the value and the mean magnitude, scaled'),
  edges: 'none',
  gradient: false,
  effort: 2,
});

function transposed(x: NdArray, perm: readonly number[]): NdArray {
  const { shape, values } = x.rearrange(
    perm.map((axis) => x.shape[axis]),
    (at) => perm.map((_, axis) => at[perm.indexOf(axis)]),
  );
  return new NdArray(shape, x.dtype, values);
}

const inverse = (perm: readonly number[]): number[] => perm.map((_, axis) => perm.indexOf(axis));
const SWAP = [0, 1, 3, 2];
const IN_ORDER = new Array<number[]>(4).fill([0, 1, 2, 3]);

/** Every other block of keys is masked, the first among them, and the scores of the rest keep rising. */
const RISING = build([300], ([key]) => (Math.floor(key / 70) % 2 === 0 ? -Infinity : key / 64));

const attention = spec('scaledDotProductAttention', {
  variant: 'between transposes',
  args: (draw) => {
    const batch = draw.sizes(2, { min: 1, budget: 4 });
    const [queries, keys, depth, width] = draw.sizes(4, {
      min: 1,
      budget: (8 * draw.work) / sizeOf(batch),
      max: [130, 200, 33, 33],
    });
    const shared = draw.bool(0.3) ? partOf(draw, batch) : batch;
    const perms = draw.list(4, () => (draw.bool(0.3) ? draw.permutation(4) : [...draw.permutation(3), 3]));
    const [query, key, value] = [
      drawUnit(draw, [...batch, queries, depth]),
      drawUnit(draw, [...shared, depth, keys], depth),
      drawUnit(draw, [...shared, keys, width]),
    ].map((x, i) => transposed(x, inverse(perms[i])));
    const mask = draw.optional(
      draw.tensor(draw.broadcastable([...batch, queries, keys]), { range: [-2, 2] }),
    );
    return [query, key, value, mask, draw.float(-1, 1), perms];
  },
  call: (query, key, value, mask, scale, perms) => {
    const xs = mask ? [mask] : [];
    const links = [number(scale), link('Multiply', 0, xs.length + 1), ...xs.map(() => link('Add', 3, 1))];
    return tf.engine().runKernel('FusedAttention', { query, key, value, xs }, { perms, links });
  },
  reference: (query, key, value, mask, scale, perms) => {
    const [q, k, v] = [query, key, value].map((x, i) => transposed(x, perms[i]));
    const y = attend(q, transposed(k, SWAP), v, { mask, scale });
    return transposed(y, perms[3]).withScale(1 + Math.sqrt(q.shape[3]) + k.shape[3] / 16);
  },
  accuracy: ulpOf(16, 'the values and scores'),
  edges: 'none',
  examples: [
    [
      filled([1, 1, 20, 2]),
      filled([1, 1, 2, 300]),
      build([1, 1, 300, 3], (_, i) => (i % 7) / 8),
      RISING,
      1,
      IN_ORDER,
    ],
  ],
  gradient: false,
  refuses: {
    'a mask that enlarges the scores': [
      ...new Array(3).fill(filled([1, 1, 2, 2])),
      filled([3, 2, 2]),
      1,
      IN_ORDER,
    ],
  },
  effort: 2,
});

export const compiledSpecs: Spec[] = [sumOfProducts, maskedRange, layerNorm, attention];
