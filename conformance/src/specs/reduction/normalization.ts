import { axesOf, build, filled, sameShape, spec, ulpOf, zip } from '../../authoring';
import type { Contents, NdArray, Spec } from '../../authoring';
import { average, perLane } from './lanes';
import { variance } from './statistics';

function batchNormSpec(rank?: number): Spec {
  return spec(rank ? `batchNorm${rank}d` : 'batchNorm', {
    args: (draw) => {
      const shape = draw.shape({ rank });
      const perChannel = draw.bool();
      const statistic = (contents?: Contents): NdArray =>
        draw.tensor(perChannel ? shape.slice(-1) : draw.broadcastable(shape), contents);
      return [
        draw.tensor(shape),
        statistic(),
        statistic({ range: [0.25, 9] }),
        draw.optional(statistic()),
        draw.optional(statistic()),
        draw.optional(draw.float(0, 0.5)),
      ];
    },
    reference: (x, mean, spread, offset = filled([], 'float32', 0), scale = filled([]), epsilon = 0.001) => {
      const scaled = zip([x, mean, spread, scale], (a, m, v, s) => ((a - m) / Math.sqrt(v + epsilon)) * s);
      return zip([scaled, offset], (a, b) => a + b).withScale(scaled.map(Math.abs));
    },
    accuracy: ulpOf(6, 'the value before or after its offset'),
    refuses: {
      'a mean that does not broadcast': [filled(new Array(rank ?? 1).fill(2)), filled([3]), filled([2])],
      ...(rank && { 'another rank': [filled([2]), filled([2]), filled([2])] }),
    },
    effort: rank ? 0.25 : 2,
  });
}

export const normalizationSpecs: Spec[] = [
  ...[undefined, 2, 3, 4].map(batchNormSpec),
  spec('layerNorm', {
    args: (draw) => {
      const shape = draw.shape({ minRank: 1 });
      const axis = draw.bool() ? draw.axes(shape.length) : undefined;
      const sizes = shape.filter((_, each) => axesOf(axis ?? -1, shape.length).includes(each));
      const parameter = (): NdArray | undefined =>
        draw.optional(draw.tensor(draw.bool(0.75) ? sizes : draw.broadcastable(shape)));
      const epsilon = draw.float(0.01, 0.5);
      return [
        draw.tensor(shape),
        parameter(),
        parameter(),
        axis,
        draw.forGradient ? epsilon : draw.optional(epsilon),
      ];
    },
    reference: (x, scale = filled([]), offset = filled([], 'float32', 0), axis = -1, epsilon = 1e-5) => {
      const isNormalised = (_: number, each: number): boolean => axesOf(axis, x.rank).includes(each);
      const [gain, bias] = [scale, offset].map((parameter) =>
        sameShape(parameter.shape, x.shape.filter(isNormalised))
          ? parameter.reshape(x.shape.map((size, each) => (isNormalised(size, each) ? size : 1)))
          : parameter,
      );
      const deviation = perLane(x, axis, (lane) => Math.sqrt(variance(lane) + epsilon));
      const size = perLane(x, axis, (lane) => average(lane.map(Math.abs)));
      return zip(
        [x, perLane(x, axis, average), deviation, gain, bias],
        (a, m, d, g, b) => ((a - m) / d) * g + b,
      ).withScale(zip([x, size, deviation, gain], (a, m, d, g) => ((Math.abs(a) + m) / d) * Math.abs(g)));
    },
    accuracy: ulpOf(48, 'the value and the mean magnitude, scaled'),
    edges: 'none',
    refuses: {
      'a scale of another size': [filled([2, 3]), filled([2])],
      'an axis out of range': [filled([2, 3]), undefined, undefined, 2],
    },
    effort: 2,
  }),
  spec('localResponseNormalization', {
    args: (draw) => [
      draw.tensor(draw.shape({ minRank: 3, maxRank: 4 })),
      draw.optional(draw.int(0, 6)),
      draw.optional(draw.float(0.5, 2)),
      draw.optional(draw.float(0.01, 2)),
      draw.optional(draw.pick(0.5, 0.75, 1)),
    ],
    reference: ({ shape, values }, radius = 5, bias = 1, alpha = 1, beta = 0.5) =>
      build(shape, (index, offset) => {
        const [channel, channels] = [index[shape.length - 1], shape[shape.length - 1]];
        let energy = 0;
        for (
          let other = Math.max(0, channel - radius);
          other <= channel + radius && other < channels;
          other++
        ) {
          energy += values[offset + other - channel] ** 2;
        }
        return values[offset] / (bias + alpha * energy) ** beta;
      }).withScale(0),
    accuracy: ulpOf(16, 'the result'),
    gradientKernels: true,
    refuses: { 'a matrix': [filled([2, 3])], 'a fractional radius': [filled([1, 2, 3]), 0.5] },
  }),
];
