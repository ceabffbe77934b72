import { ClipByValue, Gelu, LeakyRelu, Prelu, SELU, Step } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { select } from '../../language';
import * as math from '../../math';
import { param, portable, viewOf } from '../../portable';
import { floatMap, linkable, unary } from './factories';

const leakyRelu = linkable('LeakyRelu', ([x], [alpha]) => math.activate('leakyrelu', x.to('float32'), alpha));
const prelu = linkable('Prelu', ([x, alpha]) => math.activate('prelu', x.to('float32'), alpha.to('float32')));
const gelu = linkable('Gelu', ([x]) => math.gelu(x.to('float32')));
const approximateGelu = linkable('ApproximateGelu', ([x]) => math.approximateGelu(x.to('float32')));

const step = linkable('Step', ([operand], [alpha]) => {
  const x = operand.to('float32');
  return select(math.isNaN(x), x, select(x.gt(0), 1, alpha));
});

const clipFloats = linkable('ClipByValue', ([x], [low, high]) => x.clamp(low, high));

// The bounds are passed as integers, since a float32 cannot hold them all.
const clipInts = portable(
  'ClipInts',
  { x: param.tensor, low: param.int, high: param.int },
  ({ x, low, high }, { at }) =>
    x
      .at(...at)
      .to('int32')
      .clamp(low, high),
);

const saturated = (bound: number): number => Math.trunc(Math.min(Math.max(bound, -(2 ** 31)), 2 ** 31 - 1));

unary('Relu', (x) => x.atLeast(0));
unary('Relu6', (x) => x.clamp(0, 6));
floatMap('Elu', (x) => math.activate('elu', x));
floatMap('Selu', (x) => select(x.lt(0), math.expm1(x).mul(SELU.scale * SELU.alpha), x.mul(SELU.scale)));
floatMap('Sigmoid', math.sigmoid);
floatMap('Softplus', math.softplus);
defineKernel(LeakyRelu, ({ x }, { alpha }, output) => leakyRelu(output, [x], [alpha]));
defineKernel(Prelu, ({ x, alpha }, _, output) => prelu(output, [x, alpha]));
defineKernel(Gelu, ({ x }, { approximate }, output) => (approximate ? approximateGelu : gelu)(output, [x]));
defineKernel(Step, ({ x }, { alpha }, output) => step(output, [x], [alpha]));

defineKernel(ClipByValue, ({ x }, { clipValueMin: low, clipValueMax: high }, output) =>
  x.dtype === 'float32'
    ? clipFloats(output, [x], [low, high])
    : clipInts(output, { x: viewOf(x, [x.size]), low: saturated(low), high: saturated(high) }, [x.size]),
);
