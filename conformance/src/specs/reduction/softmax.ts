import { array, build, filled, spec, ulpOf, zip } from '../../authoring';
import type { Accuracy, NdArray, Spec } from '../../authoring';
import { greatest, perLane, total } from './lanes';

export function logSoftmax(x: NdArray, axis = -1): NdArray {
  const shifted = zip([x, perLane(x, axis, greatest)], (a, b) => a - b);
  return zip(
    [shifted, perLane(shifted, axis, (lane) => Math.log(total(lane.map(Math.exp))))],
    (a, b) => a - b,
  );
}

function softmaxSpec(
  op: string,
  reference: (x: NdArray, axis?: number) => NdArray,
  accuracy: Accuracy,
): Spec {
  return spec(op, {
    args: (draw) => {
      const x = draw.tensor(draw.shape({ minRank: 1 }));
      return [x, draw.optional(draw.axis(x.rank))];
    },
    reference,
    accuracy,
    edges: 'all',
    examples: [
      [
        array([
          [-1000, 1000, 999],
          [-Infinity, 0, 1],
          [-3e38, -3e38, -3e38],
        ]),
        1,
      ],
      [build([100_000], ([i]) => (i % 2) / 4), 0],
    ],
    refuses: { 'an axis out of range': [filled([2, 3]), 2], 'a scalar': [filled([])] },
    effort: 3,
  });
}

/** The rounding of a logit's distance from the greatest grows with it, and exp makes that a relative error. */
function softmax(x: NdArray, axis?: number): NdArray {
  const logs = logSoftmax(x, axis);
  return logs.map(Math.exp).withScale(logs.map((log) => Math.exp(log) * (1 - log / 32) + 2 ** -108));
}

export const softmaxSpecs: Spec[] = [
  softmaxSpec('softmax', softmax, ulpOf(48, 'the result')),
  softmaxSpec('logSoftmax', (x, axis) => logSoftmax(x, axis).withScale(1), ulpOf(48, 'the result, or of 1')),
];
