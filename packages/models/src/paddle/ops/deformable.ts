// A convolution whose every tap is moved by a learned offset, and in version 2 also weighted.
import * as tf from '@isotensor/core';
import type { Tensor } from '@isotensor/core';
import { type Args, rows, TO_CHANNELS_LAST } from '../row';
import { always, checkedShape, groups } from './fragments';
import { pixelsAt } from './resample';
import { explicitBorder, pair, windowAttrs } from './windows';

const inputs = { Input: 'one', Offset: 'one', Mask: 'optional', Filter: 'one' } as const;
const attrs = {
  strides: windowAttrs.strides,
  paddings: windowAttrs.paddings,
  dilations: pair.default([1, 1]),
  groups,
  deformable_groups: groups,
};

type Deformable = Args<typeof inputs, typeof attrs, Tensor>;

/** What the taps of each output pixel read, as `[batch, pixels, taps, channels]`. */
function sampleTaps({
  Input,
  Offset,
  Mask,
  Filter,
  deformable_groups: parts,
  ...window
}: Deformable): Tensor {
  const [[batch, , ...size], [, , ...taps]] = [
    checkedShape('Offset', Offset, 4),
    checkedShape('Filter', Filter, 4),
  ];
  const gridOf = ([height, width]: number[], steps: readonly number[]): Tensor => {
    const cells = tf.stack(tf.meshgrid(tf.range(0, height), tf.range(0, width), { indexing: 'ij' }), 2);
    return tf.mul(tf.reshape(cells, [-1, 2]), [...steps]);
  };
  const corner = explicitBorder(window.paddings, 'EXPLICIT').map(([before]) => before);
  const regular = tf.add(
    tf.expandDims(tf.sub(gridOf(size, window.strides), corner), 1),
    gridOf(taps, window.dilations),
  );
  const byPart = (maps: Tensor, perTap: number): Tensor[] => {
    const shape = [batch, size[0] * size[1], parts, taps[0] * taps[1], perTap];
    return tf.unstack(tf.reshape(tf.transpose(maps, TO_CHANNELS_LAST), shape), 2);
  };
  const [offsets, masks] = [byPart(Offset, 2), Mask && byPart(Mask, 1)];
  const sampled = tf.split(Input, parts, 3).map((image, part) => {
    const [y, x] = tf.unstack(tf.add(regular, offsets[part]), 3);
    const pixels = pixelsAt(image, y, x, true);
    return masks ? tf.mul(pixels, masks[part]) : pixels;
  });
  return tf.concat(sampled, 3);
}

export const deformableRows = rows('deformable_conv deformable_conv_v1', {
  inputs,
  outputs: ['Output'],
  attrs,
  // How many images Paddle works on at a time.
  ignored: ['im2col_step'],
  takesImage: always,
  run(args) {
    const [batch, , height, width] = checkedShape('Offset', args.Offset, 4);
    const filters = tf.split(tf.transpose(args.Filter, [2, 3, 1, 0]), args.groups, 3);
    const sums = tf.split(sampleTaps(args), args.groups, 3).map((taps, group) => {
      const filter = tf.reshape(filters[group], [-1, args.Filter.shape[0] / args.groups]);
      return tf.matMul(tf.reshape(taps, [batch * height * width, filter.shape[0]]), filter);
    });
    return tf.reshape(tf.concat(sums, 1), [batch, height, width, args.Filter.shape[0]]);
  },
});
