import { Reduction } from '@isotensor/core';
import { array, filled, reduce, softplus, spec, ulpOf, zip } from '../../authoring';
import type { Contents, Draw, NdArray, Shape, Spec } from '../../authoring';
import { perLane, total } from '../reduction/lanes';
import { logSoftmax } from '../reduction/softmax';

/** `magnitudes` is what the rounding error of each loss is measured against. */
function weighted(
  losses: NdArray,
  magnitudes: NdArray,
  weights = filled([]),
  reduction = Reduction.SUM_BY_NONZERO_WEIGHTS,
): NdArray {
  const [values, scale] = [losses, magnitudes].map((x) => zip([x, weights], (a, b) => a * b));
  if (reduction === Reduction.NONE) return values.withScale(scale.map(Math.abs));
  const each = weights.broadcastTo(values.shape).values;
  const divisor =
    reduction === Reduction.SUM
      ? 1
      : total(reduction === Reduction.MEAN ? each : each.map((w) => +(w !== 0)));
  const reduced = (terms: Float64Array): number => (divisor === 0 ? 0 : total(terms) / divisor);
  return array(reduced(values.values)).withScale(reduced(scale.values.map(Math.abs)));
}

function weights(draw: Draw, shape: Shape): NdArray | undefined {
  return draw.optional(draw.tensor(draw.broadcastable(shape), { range: [0, 2] }));
}

function reduction(draw: Draw): Reduction | undefined {
  return draw.optional(
    draw.pick(Reduction.NONE, Reduction.MEAN, Reduction.SUM, Reduction.SUM_BY_NONZERO_WEIGHTS),
  );
}

const common = {
  accuracy: ulpOf(64, 'the weighted magnitudes'),
  edges: 'none',
  effort: 0.5,
  refuses: { 'unequal shapes': [filled([2, 3]), filled([3])] },
} as const;

const SHARE: Contents = { range: [0, 1] };

interface ElementLoss {
  each: (label: number, prediction: number, option?: number) => number;
  labels?: Contents;
  predictions?: Contents;
  /** The range of the argument between the weights and the reduction, where there is one. */
  option?: [low: number, high: number];
}

function elementLoss(name: string, { each, labels, predictions, option }: ElementLoss): Spec {
  return spec(`losses.${name}`, {
    ...common,
    args: (draw) => {
      const shape = draw.shape();
      const options = option ? [draw.optional(draw.float(...option))] : [];
      return [
        draw.tensor(shape, labels),
        draw.tensor(shape, predictions),
        weights(draw, shape),
        ...options,
        reduction(draw),
      ];
    },
    reference: (truth, guess, factors, ...rest) => {
      const losses = zip([truth, guess], (label, prediction) => each(label, prediction, option && rest[0]));
      return weighted(
        losses,
        zip([losses, guess], (loss, x) => Math.abs(loss) + Math.abs(x) + 1),
        factors,
        rest.at(-1),
      );
    },
  });
}

export const lossSpecs: Spec[] = [
  spec('losses.computeWeightedLoss', {
    ...common,
    args: (draw) => {
      const losses = draw.tensor();
      return [losses, weights(draw, losses.shape), reduction(draw)];
    },
    reference: (losses, factors, how) => weighted(losses, losses, factors, how),
    examples: [[array([1, 2]), array([0, 0]), Reduction.MEAN]],
    refuses: {
      'weights that do not broadcast': [filled([2]), filled([3])],
      'an unknown reduction': [filled([2]), undefined, 4],
    },
  }),
  elementLoss('absoluteDifference', { each: (label, prediction) => Math.abs(label - prediction) }),
  elementLoss('meanSquaredError', { each: (label, prediction) => (label - prediction) ** 2 }),
  elementLoss('hingeLoss', {
    each: (label, prediction) => Math.max(0, 1 - (2 * label - 1) * prediction),
    labels: SHARE,
  }),
  elementLoss('huberLoss', {
    each: (label, prediction, delta = 1) => {
      const error = Math.abs(label - prediction);
      return error <= delta ? error ** 2 / 2 : delta * (error - delta / 2);
    },
    option: [0.1, 3],
  }),
  elementLoss('logLoss', {
    each: (label, p, epsilon = 1e-7) =>
      -label * Math.log(p + epsilon) - (1 - label) * Math.log(1 - p + epsilon),
    labels: SHARE,
    predictions: { range: [0.05, 0.95] },
    option: [0, 0.01],
  }),
  elementLoss('sigmoidCrossEntropy', {
    each: (label, logit, smoothing = 0) =>
      softplus(logit) - logit * (label * (1 - smoothing) + smoothing / 2),
    labels: SHARE,
    option: [0, 1],
  }),
  spec('losses.cosineDistance', {
    ...common,
    args: (draw) => {
      const shape = draw.shape({ minRank: 1 });
      const axis = draw.axis(shape.length);
      return [
        draw.tensor(shape),
        draw.tensor(shape),
        axis,
        weights(draw, shape.with(axis, 1)),
        reduction(draw),
      ];
    },
    reference: (labels, predictions, axis, factors, how) => {
      const products = zip([labels, predictions], (a, b) => a * b);
      const magnitudes = perLane(products, axis, (lane) => 1 + total(lane.map(Math.abs)));
      return weighted(
        perLane(products, axis, (lane) => 1 - total(lane)),
        magnitudes,
        factors,
        how,
      );
    },
  }),
  spec('losses.softmaxCrossEntropy', {
    ...common,
    args: (draw) => {
      const shape = draw.shape({ minRank: 1 });
      const smoothing = draw.optional(draw.float(0, 1));
      return [
        draw.tensor(shape, SHARE),
        draw.tensor(shape),
        weights(draw, shape.slice(0, -1)),
        smoothing,
        reduction(draw),
      ];
    },
    reference: (labels, logits, factors, smoothing = 0, how) => {
      const targets = labels.map(
        (label) => label * (1 - smoothing) + smoothing / labels.shape[labels.rank - 1],
      );
      const [losses, magnitudes] = [0, 1].map((extra) => {
        const terms = zip([targets, logSoftmax(logits)], (target, log) => target && target * (extra - log));
        return reduce(terms, -1, false, total);
      });
      return weighted(losses, magnitudes, factors, how);
    },
    examples: [[array([[0, 1, 0]]), array([[-Infinity, 1, 2]]), undefined, undefined, undefined]],
  }),
];
