// From a detector's feature maps to boxes. A box is its left, top, right and bottom.
import * as tf from '@isotensor/core';
import { attr, type Tensor } from '@isotensor/core';
import type { AttrValues } from '@isotensor/core/backend';
import { type Args, rows } from '../row';
import { checkedShape, flag } from './fragments';

/** The column and the row of each cell, as `[height, width, 2]`. */
function cellsOf(height: number, width: number): Tensor {
  return tf.stack(tf.meshgrid(tf.range(0, width), tf.range(0, height)), 2);
}

function cornersOf(centres: Tensor, sizes: Tensor): Tensor[] {
  const half = tf.mul(sizes, 0.5);
  return [tf.sub(centres, half), tf.add(centres, half)];
}

const yoloInputs = { X: 'one', ImgSize: 'one' } as const;
const yoloAttrs = {
  anchors: attr.ints(),
  class_num: attr.int().atLeast(1),
  conf_thresh: attr.float().default(0.01),
  downsample_ratio: attr.int().atLeast(1).default(32),
  clip_bbox: flag(true),
  scale_x_y: attr.float().default(1),
  iou_aware: flag(false),
  iou_aware_factor: attr.float().default(0.5),
};

function yoloBoxes({ X, ImgSize, ...yolo }: Args<typeof yoloInputs, typeof yoloAttrs, Tensor>): Tensor[] {
  const { anchors, class_num: classes, scale_x_y: stretch, iou_aware_factor: share } = yolo;
  const [[batch, , height, width], count] = [checkedShape('X', X, 4), anchors.length / 2];
  const byAnchor = (maps: Tensor, channels: number): Tensor =>
    tf.transpose(tf.reshape(maps, [batch, count, channels, height, width]), [0, 1, 3, 4, 2]);
  const [overlaps, maps] = tf.split(X, [yolo.iou_aware ? count : 0, -1], 1);
  const [offsets, logSizes, objectness, logits] = tf.split(
    byAnchor(maps, 5 + classes),
    [2, 2, 1, classes],
    4,
  );
  const confidence = yolo.iou_aware
    ? tf.mul(tf.pow(tf.sigmoid(objectness), 1 - share), tf.pow(tf.sigmoid(byAnchor(overlaps, 1)), share))
    : tf.sigmoid(objectness);

  const imageSize = tf.reshape(tf.reverse(tf.cast(ImgSize, 'float32'), 1), [batch, 1, 1, 1, 2]);
  const cellSize = tf.div(imageSize, [width, height]);
  const inCell = tf.add(tf.mul(tf.sigmoid(offsets), stretch), (1 - stretch) / 2);
  const anchorCells = tf.div(tf.tensor([...anchors], [count, 1, 1, 2]), yolo.downsample_ratio);
  const [start, end] = cornersOf(
    tf.mul(tf.add(cellsOf(height, width), inCell), cellSize),
    tf.mul(tf.mul(tf.exp(logSizes), anchorCells), cellSize),
  );
  const corners = yolo.clip_bbox ? [tf.relu(start), tf.minimum(end, tf.sub(imageSize, 1))] : [start, end];
  const isFaint = tf.less(confidence, yolo.conf_thresh);
  return [tf.concat(corners, 4), tf.mul(confidence, tf.sigmoid(logits))].map((y) =>
    tf.reshape(tf.where(isFaint, 0, y), [batch, count * height * width, y.shape[y.rank - 1]]),
  );
}

const sizes = attr.floats().greaterThan(0);
const priorAttrs = {
  min_sizes: sizes,
  max_sizes: sizes.default([]),
  aspect_ratios: sizes.default([]),
  variances: attr.floats(),
  flip: flag(true),
  clip: flag(true),
  step_w: attr.float().default(0),
  step_h: attr.float().default(0),
  offset: attr.float().default(0.5),
  min_max_aspect_ratios_order: flag(false),
};

const MAX_PRIORS = 4096;

/** The width and height of the boxes around each cell. */
function priorSizes(prior: AttrValues<typeof priorAttrs>): number[][] {
  const { min_sizes, max_sizes, aspect_ratios } = prior;
  if (Math.max(min_sizes.length, 1) * aspect_ratios.length > MAX_PRIORS) {
    throw new Error(`a cell has at most ${MAX_PRIORS} boxes`);
  }
  const ratios = [1];
  for (const ratio of aspect_ratios) {
    if (ratios.every((known) => Math.abs(ratio - known) >= 1e-6))
      ratios.push(...(prior.flip ? [ratio, 1 / ratio] : [ratio]));
  }
  return min_sizes.flatMap((size, i) => {
    const [square, ...oblong] = ratios.map((ratio) => [size * Math.sqrt(ratio), size / Math.sqrt(ratio)]);
    const larger = max_sizes.slice(i, i + 1).map((most) => square.map((side) => Math.sqrt(side * most)));
    return prior.min_max_aspect_ratios_order
      ? [square, ...larger, ...oblong]
      : [square, ...oblong, ...larger];
  });
}

const coderInputs = { PriorBox: 'one', PriorBoxVar: 'optional', TargetBox: 'one' } as const;
const coderAttrs = {
  code_type: attr.oneOf(['encode_center_size', 'decode_center_size']).default('encode_center_size'),
  box_normalized: flag(true),
  axis: attr.oneOf([0, 1]).default(0),
  variance: attr.floats().default([]),
};

function codeBoxes(args: Args<typeof coderInputs, typeof coderAttrs, Tensor>): Tensor {
  const { PriorBox, PriorBoxVar, TargetBox, variance } = args;
  const decodes = args.code_type === 'decode_center_size';
  // In pixels, a box includes its last row and column.
  const border = args.box_normalized ? 0 : 1;
  const laid = (priors: Tensor): Tensor =>
    tf.reshape(priors, decodes && args.axis === 1 ? [-1, 1, 4] : [1, -1, 4]);
  const halves = (boxes: Tensor): Tensor[] => tf.split(boxes, 2, -1);
  const sizeOf = ([start, end]: Tensor[]): Tensor => tf.add(tf.sub(end, start), border);
  const prior = halves(laid(PriorBox));
  const priorSize = sizeOf(prior);
  const priorCentre = tf.add(prior[0], tf.mul(priorSize, 0.5));
  const spread = PriorBoxVar ? laid(PriorBoxVar) : variance.length > 0 ? [...variance] : 1;
  if (decodes) {
    checkedShape('TargetBox', TargetBox, 3);
    const [shift, logScale] = halves(tf.mul(TargetBox, spread));
    const [start, end] = cornersOf(
      tf.add(tf.mul(shift, priorSize), priorCentre),
      tf.mul(tf.exp(logScale), priorSize),
    );
    return tf.concat([start, tf.sub(end, border)], 2);
  }
  const target = halves(tf.reshape(TargetBox, [-1, 1, 4]));
  const shift = tf.div(tf.sub(tf.mul(tf.add(target[0], target[1]), 0.5), priorCentre), priorSize);
  return tf.div(tf.concat([shift, tf.log(tf.abs(tf.div(sizeOf(target), priorSize)))], 2), spread);
}

export const boxRows = [
  rows('yolo_box', { inputs: yoloInputs, outputs: ['Boxes', 'Scores'], attrs: yoloAttrs, run: yoloBoxes }),
  rows('prior_box', {
    inputs: { Input: 'one', Image: 'one' },
    outputs: ['Boxes', 'Variances'],
    attrs: priorAttrs,
    run({ Input, Image, ...prior }) {
      const [, , height, width] = checkedShape('Input', Input, 4);
      const imageSize = checkedShape('Image', Image, 4).slice(2).reverse();
      const given = [prior.step_w, prior.step_h];
      const steps = given.includes(0) ? [imageSize[0] / width, imageSize[1] / height] : given;
      const centres = tf.expandDims(tf.mul(tf.add(cellsOf(height, width), prior.offset), steps), 2);
      const corners = cornersOf(centres, tf.tensor(priorSizes(prior))).map((corner) =>
        tf.div(corner, imageSize),
      );
      const boxes = tf.concat(corners, 3);
      return [
        prior.clip ? tf.clipByValue(boxes, 0, 1) : boxes,
        tf.broadcastTo([...prior.variances], boxes.shape),
      ];
    },
  }),
  rows('box_coder', { inputs: coderInputs, outputs: ['OutputBox'], attrs: coderAttrs, run: codeBoxes }),
].flat();
