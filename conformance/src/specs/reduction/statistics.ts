import { axesOf, filled, ofPlanes, planewise, reduce, spec, ulpOf, zip } from '../../authoring';
import type { NdArray, Spec } from '../../authoring';
import { average, greatest, least, magnitudes, NUMBERS, perLane, reductionArgs, total } from './lanes';
import type { Axis } from './lanes';

export function variance(lane: Float64Array): number {
  const centre = average(lane);
  return average(lane.map((x) => (x - centre) ** 2));
}

function moments(x: NdArray, axis: Axis, keepDims?: boolean): { mean: NdArray; variance: NdArray } {
  const along = (plane: NdArray, f: (lane: Float64Array) => number): NdArray =>
    reduce(plane, axis, keepDims, f, 'float32');
  const [means, variances] = [average, variance].map((f) => x.planes().map((plane) => along(plane, f)));
  const size = along(magnitudes(x), average);
  const spread = zip(variances, (a, b) => a + b);
  // An error in the mean adds its square to the variance, and int32 is rounded before it is centred.
  const slack = zip(
    [spread, size],
    (v, m) => v + 2 ** -17 * m * m + (x.dtype === 'int32' ? m * Math.sqrt(v) : 0),
  );
  return {
    mean: (x.imag ? ofPlanes(means[0], means[1]) : means[0]).withScale(size),
    variance: spread.withScale(slack),
  };
}

type Order = number | 'euclidean' | 'fro' | undefined;

function norm(x: NdArray, ord: Order, axis: Axis, keepDims?: boolean): NdArray {
  const axes = axesOf(axis, x.rank);
  const over = (values: NdArray, f: (lane: Float64Array) => number): NdArray =>
    reduce(values, axis, keepDims, f).withScale(0);
  if (typeof ord !== 'number' || ord === 2) {
    return over(magnitudes(x), (lane) => Math.sqrt(total(lane.map((value) => value * value))));
  }
  const extreme = ord < 0 ? least : greatest;
  if (axis == null || axes.length === 1) return over(magnitudes(x), ord === 1 ? total : extreme);
  return over(perLane(magnitudes(x), axes[ord === 1 ? 0 : 1], total), extreme);
}

export const statisticsSpecs: Spec[] = [
  spec('moments', {
    dtypes: NUMBERS,
    args: reductionArgs,
    reference: moments,
    accuracy: ulpOf(56, 'the mean magnitude, and of the variance'),
    // The mean of the squares less the square of the mean would lose every digit here.
    examples: [[filled([64]).map((_, i) => 4096 + (i % 2)), undefined, false]],
  }),
  spec('euclideanNorm', {
    dtypes: NUMBERS,
    args: reductionArgs,
    reference: (x, axis, keepDims) => norm(x, 2, axis, keepDims),
    accuracy: ulpOf(28, 'the result'),
  }),
  spec('norm', {
    dtypes: ['float32', 'complex64'],
    args: (draw) => {
      const x = draw.tensor();
      const axes = draw.permutation(x.rank).slice(0, draw.int(0, 2));
      const axis = axes.length === 0 ? undefined : axes.length === 1 ? axes[0] - x.rank : axes;
      const ord = draw.pick(undefined, 'euclidean', axes.length === 2 ? 'fro' : 2, 1, Infinity, -Infinity);
      return [x, ord, axis, draw.optional(draw.bool())];
    },
    reference: norm,
    accuracy: ulpOf(56, 'the result'),
    refuses: {
      'an unknown order': [filled([3]), 3],
      'the order 2 of a matrix': [filled([2, 2]), 2, [0, 1]],
      'three axes': [filled([2, 2, 2]), 1, [0, 1, 2]],
      'an axis twice': [filled([2, 2]), 1, [0, -2]],
    },
  }),
  spec('movingAverage', {
    dtypes: ['float32', 'complex64'],
    args: (draw) => {
      const shape = draw.shape();
      return [
        draw.tensor(shape),
        draw.tensor(shape),
        draw.float(0, 0.9),
        draw.int(1, 20),
        draw.optional(draw.bool()),
      ];
    },
    reference: (v, x, decay, step, zeroDebias = true) => {
      const share = (1 - decay) / (zeroDebias ? 1 - decay ** step : 1);
      const moved = (from: NdArray, to: NdArray): NdArray =>
        zip([from, to], (a, b) => a + (b - a) * share).withScale(zip([from, to], Math.hypot));
      return planewise(moved)(v, x);
    },
    accuracy: ulpOf(32, 'the operands'),
    refuses: {
      'unequal shapes': [filled([2]), filled([1]), 0.5, 1],
      'zeroDebias without a step': [filled([2]), filled([2]), 0.5],
    },
    effort: 0.5,
  }),
];
