// Convolutions of 3×3 with enough channels and pixels to take Winograd's way.
import * as tf from '@isotensor/core';
import { configureCpu } from '@isotensor/backend-cpu';
import { compile } from '@isotensor/graph';
import fc from 'fast-check';
import { winogradPays } from '../src/schedules/winograd';
import { tiersHere } from './tiers';

/** In float64: each output, and the sum of its window's magnitudes times the largest tap of each filter. */
function reference(x, filter, { pad, dilations: [dy, dx] }) {
  const [[batch, height, width, inputs], outputs] = [x.shape, filter.shape[3]];
  const [pixels, taps] = [x.dataSync(), filter.dataSync()];
  const [top, left] = pad === 'same' ? [dy, dx] : [0, 0];
  const [rows, columns] = [height + 2 * (top - dy), width + 2 * (left - dx)];
  const [sums, scales] = [0, 1].map(() => new Float64Array(batch * rows * columns * outputs));
  const largest = filter.abs().max([0, 1]).dataSync();
  for (let at = 0; at < batch * rows * columns; at++) {
    for (let tap = 0; tap < 9; tap++) {
      const y = (Math.floor(at / columns) % rows) - top + Math.floor(tap / 3) * dy;
      const column = (at % columns) - left + (tap % 3) * dx;
      if (y < 0 || y >= height || column < 0 || column >= width) continue;
      const pixel = ((Math.floor(at / columns / rows) * height + y) * width + column) * inputs;
      for (let c = 0; c < inputs; c++) {
        for (let k = 0; k < outputs; k++) {
          sums[at * outputs + k] += pixels[pixel + c] * taps[(tap * inputs + c) * outputs + k];
          scales[at * outputs + k] += Math.abs(pixels[pixel + c]) * largest[c * outputs + k];
        }
      }
    }
  }
  const window = { batch, inHeight: height, inWidth: width, outHeight: rows, outWidth: columns };
  const filters = { filterHeight: 3, filterWidth: 3, strideY: 1, strideX: 1, dilationY: dy, dilationX: dx };
  return {
    sums,
    scales,
    pays: winogradPays({ ...window, ...filters, inChannels: inputs, outChannels: outputs }),
  };
}

const cases = fc.record({
  batch: fc.integer({ min: 1, max: 2 }),
  height: fc.integer({ min: 9, max: 20 }),
  width: fc.integer({ min: 9, max: 16 }),
  inputs: fc.constantFrom(16, 23, 32, 65, 131),
  outputs: fc.constantFrom(16, 17, 24, 47, 66),
  pad: fc.constantFrom('same', 'valid'),
  dilations: fc.constantFrom([1, 1], [1, 1], [2, 2], [1, 3]),
  seed: fc.nat(),
});

const mask = (shape, share, seed) => tf.randomUniform(shape, 0, 1, 'float32', seed).less(share);

describe.each(tiersHere())('on %s', (tier) => {
  beforeAll(() => configureCpu({ tier }));

  function check(numRuns, draw, judge) {
    const property = fc.property(cases, (given) =>
      tf.tidy(() => {
        const { batch, height, width, inputs, outputs, pad, dilations, seed } = given;
        const [x, filter] = draw([batch, height, width, inputs], [3, 3, inputs, outputs], seed);
        const { sums, scales, pays } = reference(x, filter, given);
        fc.pre(pays);
        const [alone, shared] = [1, 3].map((threads) => {
          configureCpu({ threads });
          return tf.conv2d(x, filter, 1, pad, 'NHWC', dilations).dataSync();
        });
        expect(shared.findIndex((value, i) => !Object.is(value, alone[i]))).toBe(-1);
        const bound = (i) => ((9 * inputs + 1) / 2) * 2 ** -23 * scales[i];
        expect(alone.findIndex((value, i) => !judge(value, sums[i], bound(i)))).toBe(-1);
      }),
    );
    fc.assert(property, { numRuns, seed: 7, endOnFailure: true });
  }

  test('whole numbers give exact sums', () => {
    const draw = (...args) =>
      args.slice(0, 2).map((shape) => tf.randomUniform(shape, -9, 9, 'float32', args[2]).round());
    check(8, draw, (value, sum) => value === sum);
  });

  test('spikes, infinities and NaN reach only the windows that hold them', () => {
    const draw = (image, taps, seed) => {
      const x = [1e12, Infinity, -Infinity, NaN].reduce(
        (x, odd, i) => tf.where(mask(image, 0.02 / image[3], seed + i), odd, x),
        tf.randomNormal(image, 0, 1, 'float32', seed + 4),
      );
      return [x, tf.randomNormal(taps, 0, 1, 'float32', seed + 5).mul(mask(taps, 0.8, seed + 6))];
    };
    check(8, draw, (value, sum, bound) =>
      Number.isFinite(sum) ? Math.abs(value - sum) <= bound : Object.is(value, sum),
    );
  });

  test('a compiled convolution keeps its epilogue when the number of threads changes', () => {
    tf.tidy(() => {
      const [x, filter, bias] = [[1, 21, 19, 40], [3, 3, 40, 40], [40]].map((shape, seed) =>
        tf.randomUniform(shape, -4, 4, 'float32', seed).round(),
      );
      const layer = (x) => tf.conv2d(x, filter, 1, 'same').add(bias).add(x).relu();
      const compiled = compile(layer);
      for (const threads of [1, 1, 1, 3, 3, 3]) {
        configureCpu({ threads });
        expect(compiled(x).equal(layer(x)).all().arraySync()).toBe(1);
      }
      compiled.dispose();
    });
  });
});
