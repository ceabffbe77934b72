import { FusedBatchNorm, NearbyChannelSum } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { float, type Float, fold, guarded, inRange } from '../../language';
import { elementwise, param, portable, viewOf } from '../../portable';
import { linesAlong } from './lines';

const inverseDeviation = elementwise('inverseDeviation', ([variance], [epsilon]) =>
  float(1).div((variance as Float).add(epsilon).sqrt()),
);
const standardize = elementwise('batchNorm', ([x, mean, factor, scale]) =>
  x.sub(mean).mul(scale ? factor.mul(scale) : factor),
);
const standardizeAndOffset = elementwise('batchNorm', ([offset, x, mean, factor, scale]) =>
  x.sub(mean).mulAdd(scale ? factor.mul(scale) : factor, offset),
);

const nearbySum = portable(
  'nearbyChannelSum',
  { x: param.floatTensor, radius: param.int },
  ({ x, radius }, { at: [pixel, channel], shape: [, channels] }) =>
    fold({ from: radius.neg(), to: radius.add(1) }, float(0), (total, distance) => {
      const other = channel.add(distance);
      return total.add(guarded(inRange(other, channels), () => x.at(pixel, other), float(0)));
    }),
);

defineKernel(FusedBatchNorm, ({ x, scale, offset, mean, variance }, { varianceEpsilon }, output) => {
  // The root and the division are done once for each variance, not for each element.
  const operands = [x, mean, inverseDeviation(variance, [variance], [varianceEpsilon])];
  if (scale) operands.push(scale);
  return offset ? standardizeAndOffset(output, [offset, ...operands]) : standardize(output, operands);
});

defineKernel(NearbyChannelSum, ({ x }, { depthRadius }, output) => {
  const { outer, length } = linesAlong(x, -1);
  const grid = [outer, length];
  return nearbySum(output, { x: viewOf(x, grid), radius: Math.min(depthRadius, length) }, grid);
});
