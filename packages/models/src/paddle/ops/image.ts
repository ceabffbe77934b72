// The ops that move the pixels or the channels of images.
import * as tf from '@isotensor/core';
import { attr, type Tensor } from '@isotensor/core';
import { type Builder, type Operand, rows } from '../row';
import { always, checkedShape, flag, groups, layout } from './fragments';
import { pixelsAt, resample } from './resample';

const BORDER_SOURCES = {
  edge: (position: number): number => position,
  replicate: (position: number): number => position,
  circular: (position: number, size: number): number => ((position % size) + size) % size,
};

type PadMode = keyof typeof BORDER_SOURCES | 'constant' | 'reflect';

function padded(g: Builder, x: Operand, paddings: number[][], mode: PadMode, constantValue: number): Operand {
  if (mode === 'constant') return g.op('PadV2', [x], { paddings, constantValue });
  if (mode === 'reflect') return g.op('MirrorPad', [x], { paddings, mode });
  return g.shape(x).reduce((y, size, axis) => {
    const [before, after] = paddings[axis];
    const source = (position: number): number => BORDER_SOURCES[mode](position - before, size);
    if (before + after === 0) return y;
    return resample(g, y, axis, before + size + after, (position) => [
      { index: source(position), weight: 1 },
    ]);
  }, x);
}

function inPairs(numbers: readonly number[]): number[][] {
  return numbers.flatMap((first, i) => (i % 2 === 0 ? [[first, numbers[i + 1]]] : []));
}

const padValue = attr.float().default(0);

const padRows = [
  rows('pad', {
    inputs: { X: 'one' },
    attrs: { paddings: attr.ints(), pad_value: padValue },
    lower: ({ X, paddings, pad_value }, g) => padded(g, X, inPairs(paddings), 'constant', pad_value),
  }),
  rows('pad2d', {
    inputs: { X: 'one', Paddings: 'values' },
    attrs: {
      paddings: attr.ints().default([]),
      mode: attr.oneOf(['constant', 'reflect', 'edge']).default('constant'),
      pad_value: padValue,
      data_format: layout,
    },
    takesImage: always,
    lower: ({ X, Paddings, paddings, mode, pad_value }, g) =>
      padded(g, X, inPairs([0, 0, ...(Paddings ?? paddings), 0, 0]), mode, pad_value),
  }),
  rows('pad3d', {
    inputs: { X: 'one', Paddings: 'values' },
    attrs: {
      paddings: attr.ints().default([]),
      mode: attr.oneOf(['constant', 'reflect', 'replicate', 'circular']).default('constant'),
      value: padValue,
      data_format: attr.oneOf(['NCDHW', 'NDHWC']).default('NCDHW'),
    },
    lower({ X, Paddings, paddings, mode, value, data_format }, g) {
      // The width comes first.
      const [spatial, none] = [inPairs(Paddings ?? paddings).reverse(), [0, 0]];
      return padded(
        g,
        X,
        data_format === 'NCDHW' ? [none, none, ...spatial] : [none, ...spatial, none],
        mode,
        value,
      );
    },
  }),
];

interface Sampling {
  readonly align_corners: boolean;
  readonly padding_mode: 'zeros' | 'border' | 'reflection';
}

/** From the grid's range of -1 to 1, to pixels. */
function gridToPixels(unit: Tensor, size: number, { align_corners, padding_mode }: Sampling): Tensor {
  const [edge, span] = align_corners ? [0, size - 1] : [-0.5, size];
  const share = tf.mul(tf.add(unit, 1), 0.5);
  const inside = padding_mode === 'reflection' ? tf.sub(1, tf.abs(tf.sub(tf.mod(share, 2), 1))) : share;
  const position = tf.add(tf.mul(inside, span), edge);
  return padding_mode === 'zeros' ? position : tf.clipByValue(position, 0, size - 1);
}

function shuffled(x: Tensor, groups: number): Tensor {
  const grouped = tf.reshape(x, [-1, groups, checkedShape('X', x, 4)[3] / groups]);
  return tf.reshape(tf.transpose(grouped, [0, 2, 1]), x.shape);
}

export const imageRows = [
  ...padRows,
  rows('pixel_shuffle', {
    inputs: { X: 'one' },
    attrs: { upscale_factor: attr.int().atLeast(1).default(1), data_format: layout },
    takesImage: always,
    run({ X, upscale_factor: factor }) {
      const [batch, height, width, channels] = checkedShape('X', X, 4);
      const blocks = tf.reshape(X, [batch, height, width, channels / factor ** 2, factor, factor]);
      return tf.reshape(tf.transpose(blocks, [0, 1, 4, 2, 5, 3]), [
        batch,
        height * factor,
        width * factor,
        -1,
      ]);
    },
  }),
  rows('shuffle_channel', {
    inputs: { X: 'one' },
    attrs: { group: groups },
    takesImage: always,
    run: ({ X, group }) => shuffled(X, group),
  }),
  rows('channel_shuffle', {
    inputs: { X: 'one' },
    attrs: { groups, data_format: layout },
    takesImage: always,
    run: ({ X, groups }) => shuffled(X, groups),
  }),
  rows('grid_sampler', {
    inputs: { X: 'one', Grid: 'one' },
    outputs: ['Output'],
    attrs: {
      mode: attr.oneOf(['bilinear', 'nearest']).default('bilinear'),
      padding_mode: attr.oneOf(['zeros', 'border', 'reflection']).default('zeros'),
      align_corners: flag(true),
    },
    takesImage: always,
    run({ X, Grid, mode, ...sampling }) {
      const [, height, width] = checkedShape('X', X, 4);
      if (checkedShape('Grid', Grid, 4)[3] !== 2)
        throw new Error(`Grid must end in 2, but is [${Grid.shape}]`);
      const [x, y] = tf.unstack(Grid, 3).map((unit, i) => {
        const position = gridToPixels(unit, [width, height][i], sampling);
        return mode === 'nearest' ? tf.round(position) : position;
      });
      return pixelsAt(X, y, x, mode === 'bilinear');
    },
  }),
].flat();
