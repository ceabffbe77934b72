import { attr } from '../../definition/attr';
import { publicOp } from '../../engine/public-op';
import type { TensorInput } from '../../tensor/make';
import { checkShapeLike } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { toFloat } from '../arguments';
import {
  abs,
  add,
  equal,
  lessEqual,
  log,
  logicalAnd,
  mul,
  neg,
  relu,
  softplus,
  square,
  squaredDifference,
  sub,
  where,
} from '../elementwise';
import { sum } from '../reduction/reduce';
import { logSoftmax } from '../reduction/softmax';
import { computeWeightedLoss, type Reduction, type Weights } from './weighting';

/** Labels and predictions have one shape. */
type Loss<Options extends unknown[]> = <T extends Tensor, O extends Tensor>(
  labels: TensorInput<T>,
  predictions: TensorInput<T>,
  ...options: Options
) => O;

type PlainLoss = Loss<[weights?: Weights, reduction?: Reduction]>;

function loss<Options extends unknown[]>(
  name: string,
  compute: (labels: Tensor, predictions: Tensor, ...options: Options) => Tensor,
): Loss<Options> {
  return publicOp<Loss<Options>>(name, (labels, predictions, ...options) => {
    const [truth, guess] = [toFloat(labels, 'labels'), toFloat(predictions, 'predictions')];
    checkShapeLike('predictions', guess.shape, 'labels', truth.shape);
    return compute(truth, guess, ...options) as never;
  });
}

function plainLoss(name: string, each: (labels: Tensor, predictions: Tensor) => Tensor): PlainLoss {
  return loss(name, (labels, predictions, weights?: Weights, reduction?: Reduction) =>
    computeWeightedLoss(each(labels, predictions), weights, reduction),
  );
}

/**
 * The distance between labels and predictions.
 * @example losses.absoluteDifference([1, 2], [2, 5]).print(); // 2
 */
export const absoluteDifference = plainLoss('absoluteDifference', (labels, predictions) =>
  abs(sub(labels, predictions)),
);

/**
 * The squared distance between labels and predictions.
 * @example losses.meanSquaredError([1, 2], [2, 5]).print(); // 5
 */
export const meanSquaredError = plainLoss('meanSquaredError', (labels, predictions) =>
  squaredDifference(labels, predictions),
);

/**
 * How far predictions fall short of 1 where the label is 1, and of -1 where it is 0.
 * @example losses.hingeLoss([1, 0], [2, 0.5]).print(); // 0.75
 */
export const hingeLoss = plainLoss('hingeLoss', (labels, predictions) =>
  relu(sub(1, mul(sub(mul(labels, 2), 1), predictions))),
);

/**
 * One minus the dot product along an axis, which is kept. The vectors should have length 1.
 * @example losses.cosineDistance([1, 0], [0.6, 0.8], 0).print(); // 0.4
 */
export const cosineDistance = loss(
  'cosineDistance',
  (labels, predictions, axis: number, weights?: Weights, reduction?: Reduction) =>
    computeWeightedLoss(sub(1, sum(mul(labels, predictions), axis, true)), weights, reduction),
);

/**
 * Half the squared error up to `delta`, and a straight line beyond it.
 * @example losses.huberLoss([0, 0], [1, 3]).print(); // 1.5
 */
export const huberLoss = loss(
  'huberLoss',
  (labels, predictions, weights?: Weights, delta: number = 1, reduction?: Reduction) => {
    const error = sub(predictions, labels);
    const beyond = mul(sub(abs(error), delta / 2), delta);
    const isNear = lessEqual(abs(error), delta);
    // The branch that is not taken gets a gradient of 0, which a huge error would turn into NaN.
    const each = where(isNear, mul(square(where(isNear, error, 0)), 0.5), beyond);
    return computeWeightedLoss(each, weights, reduction);
  },
);

/**
 * The cross-entropy of labels and predicted probabilities. `epsilon` keeps the logarithms finite.
 * @example losses.logLoss([1, 0], [0.5, 0.5]).print(); // 0.6931
 */
export const logLoss = loss(
  'logLoss',
  (labels, predictions, weights?: Weights, epsilon: number = 1e-7, reduction?: Reduction) => {
    const ifTrue = mul(labels, log(add(predictions, epsilon)));
    const ifFalse = mul(sub(1, labels), log(add(sub(1, predictions), epsilon)));
    return computeWeightedLoss(neg(add(ifTrue, ifFalse)), weights, reduction);
  },
);

const SMOOTHING = attr.float().atLeast(0).atMost(1);

function smoothed(labels: Tensor, labelSmoothing: number | null, classes: number): Tensor {
  const share = labelSmoothing ?? 0;
  SMOOTHING.check('labelSmoothing', share);
  return share === 0 ? labels : add(mul(labels, 1 - share), share / classes);
}

/** A class that has no share in the labels costs nothing, even if a logit of -Infinity rules it out. */
function weigh(labels: Tensor, surprise: Tensor): Tensor {
  return mul(labels, where(logicalAnd(equal(labels, 0), equal(surprise, Infinity)), 0, surprise));
}

/**
 * The cross-entropy of labels and `sigmoid(logits)`, for each class on its own. `labelSmoothing` moves the
 * labels that share of the way to 1/2.
 * @example losses.sigmoidCrossEntropy([1, 0], [0, 0]).print(); // 0.6931
 */
export const sigmoidCrossEntropy = loss(
  'sigmoidCrossEntropy',
  (labels, logits, weights?: Weights, labelSmoothing: number = 0, reduction?: Reduction) => {
    const targets = smoothed(labels, labelSmoothing, 2);
    const each = add(weigh(targets, softplus(neg(logits))), weigh(sub(1, targets), softplus(logits)));
    return computeWeightedLoss(each, weights, reduction);
  },
);

/**
 * The cross-entropy of labels and `softmax(logits)` along the last axis. `labelSmoothing` spreads that share
 * of each label over all classes.
 * @example losses.softmaxCrossEntropy([[0, 1]], [[0, 0]]).print(); // 0.6931
 */
export const softmaxCrossEntropy = loss(
  'softmaxCrossEntropy',
  (labels, logits, weights?: Weights, labelSmoothing: number = 0, reduction?: Reduction) => {
    const targets = smoothed(labels, labelSmoothing, labels.shape.at(-1) ?? 1);
    return computeWeightedLoss(sum(weigh(targets, neg(logSoftmax(logits))), -1), weights, reduction);
  },
);
