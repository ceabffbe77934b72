// The ops whose usual formula divides or takes a square root. No other op gets an allowance for either.
import type { DType } from '../reference/nd-array';

type Counts = readonly [divisions: number, roots: number];

function each(counts: Counts, ops: string): [string, Counts][] {
  return ops
    .trim()
    .split(/\s+/)
    .map((op) => [op, counts]);
}

export const ROUNDINGS = new Map([
  ...each(
    [1, 0],
    `div divNoNan floorDiv reciprocal sigmoid tan tanh atan atan2 atanh angle gelu
     mean moments movingAverage softmax avgPool avgPool3d pool sparse.sparseSegmentMean dropout
     image.resizeBilinear image.cropAndResize image.transform basicLSTMCell multiRNNCell
     scaledDotProductAttention losses.computeWeightedLoss losses.absoluteDifference losses.cosineDistance
     losses.hingeLoss losses.huberLoss losses.logLoss losses.meanSquaredError losses.sigmoidCrossEntropy
     losses.softmaxCrossEntropy`,
  ),
  ...each([0, 1], 'sqrt asin acos norm euclideanNorm randomNormal randomStandardNormal truncatedNormal'),
  ...each(
    [1, 1],
    `rsqrt asinh acosh batchNorm batchNorm2d batchNorm3d batchNorm4d layerNorm
     linalg.qr linalg.gramSchmidt randomGamma`,
  ),
]);

/** Where the formula for complex64 has more of them: it takes a modulus, an angle, or a quotient of two parts. */
export const COMPLEX_ROUNDINGS = new Map([
  ...each([0, 1], 'abs'),
  ...each([2, 0], 'div divNoNan reciprocal'),
  ...each([1, 1], 'sign sqrt log log1p pow'),
  ...each([2, 2], 'rsqrt asin acos asinh acosh'),
]);

export function roundingsOf(op: string, dtype: DType): Counts {
  return (dtype === 'complex64' ? COMPLEX_ROUNDINGS.get(op) : undefined) ?? ROUNDINGS.get(op) ?? [0, 0];
}
