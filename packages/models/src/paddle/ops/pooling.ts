import { attr } from '@isotensor/core';
import type { AttrValues } from '@isotensor/core/backend';
import { type Builder, type Operand, rows } from '../row';
import { always, flag, ones } from './fragments';
import { resample, type Tap } from './resample';
import { explicitBorder, paddingOf, pair, sameBorder, windowAttrs } from './windows';

const attrs = {
  ...windowAttrs,
  ksize: attr.ints(),
  pooling_type: attr.oneOf(['max', 'avg']).default('max'),
  global_pooling: flag(false),
  adaptive: flag(false),
  exclusive: flag(true),
  ceil_mode: flag(false),
};

type Pool = AttrValues<typeof attrs>;

const POOLS = { max: 'MaxPool', avg: 'AvgPool' };

function poolWhole(g: Builder, x: Operand, { pooling_type }: Pool): Operand {
  if (pooling_type === 'avg') return g.op('Mean', [x], { axis: [1, 2], keepDims: true });
  return g.op('Max', [x], { reductionIndices: [1, 2], keepDims: true });
}

/** `ksize` is the size of the result, and the windows cover the image as evenly as they can. */
function poolAdaptively(g: Builder, x: Operand, { ksize, pooling_type }: Pool): Operand {
  const sizes = g.shape(x).slice(1, 3);
  const window = sizes.map((size, i) => size / ksize[i]);
  if (window.every(Number.isInteger)) {
    return g.op(POOLS[pooling_type], [x], { filterSize: window, strides: window, pad: 'valid' });
  }
  return sizes.reduce((y, size, i) => {
    const tapsAt = (position: number): Tap[] => {
      const start = Math.floor((position * size) / ksize[i]);
      const count = Math.ceil(((position + 1) * size) / ksize[i]) - start;
      return ones(count).map((_, tap) => ({ index: start + tap, weight: 1 / count }));
    };
    return resample(g, y, i + 1, ksize[i], tapsAt, pooling_type === 'max' ? 'max' : 'sum');
  }, x);
}

function poolWindows(g: Builder, x: Operand, pool: Pool): Operand {
  const { ksize, strides, padding_algorithm, pooling_type } = pool;
  const border =
    padding_algorithm === 'SAME'
      ? sameBorder(g.shape(x), ksize, strides)
      : explicitBorder(pool.paddings, padding_algorithm);
  const window = { filterSize: ksize, strides, dimRoundingMode: pool.ceil_mode ? 'ceil' : 'floor' };
  const countsPadding = pooling_type === 'avg' && !pool.exclusive && border.flat().some((width) => width > 0);
  if (!countsPadding) return g.op(POOLS[pooling_type], [x], { ...window, pad: paddingOf(border) });
  return g.op('AvgPool', [g.op('PadV2', [x], { paddings: paddingOf(border) })], { ...window, pad: 0 });
}

export const poolingRows = rows('pool2d max_pool2d_with_index', {
  inputs: { X: 'one' },
  attrs,
  takesImage: always,
  lower({ X, ...pool }, g) {
    if (pool.global_pooling) return poolWhole(g, X, pool);
    pair.check('ksize', pool.ksize);
    if (!pool.adaptive) return poolWindows(g, X, pool);
    return pool.ksize.every((size) => size === 1) ? poolWhole(g, X, pool) : poolAdaptively(g, X, pool);
  },
});
