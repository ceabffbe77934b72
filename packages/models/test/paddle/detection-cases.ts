import * as tf from '@isotensor/core';
import { int, opCase } from './op-case';

const logit = (share) => Math.log(share / (1 - share));

// One anchor and one class, in a map of one row and two columns. The image is 40 high and 100 wide.
const maps = [[0.5, 0.75].map(logit), [0, 0], [0, Math.log(4)], [0, 0], [0.25, 0.8].map(logit), [0, 0]];
const yolo = (channels, attrs, Boxes, Scores) =>
  opCase(
    'yolo_box',
    { X: [channels.map((row) => [row])], ImgSize: int([[40, 100]]) },
    { anchors: [4, 5], class_num: 1, downsample_ratio: 10, ...attrs },
    { Boxes: [Boxes], Scores: [Scores] },
  );

// A map of one row and two columns over an image 10 high and 20 wide. `sizes` are widths and heights.
const priors = (
  attrs,
  sizes,
  centres = [
    [5, 5],
    [15, 5],
  ],
) => {
  const boxes = centres.map(([x, y]) =>
    sizes.map(([w, h]) => [(x - w / 2) / 20, (y - h / 2) / 10, (x + w / 2) / 20, (y + h / 2) / 10]),
  );
  const variances = [0.1, 0.1, 0.2, 0.2];
  return opCase(
    'prior_box',
    { Input: tf.zeros([1, 1, 1, 2]), Image: tf.zeros([1, 3, 10, 20]) },
    { min_sizes: [2], max_sizes: [18], aspect_ratios: [1, 4], variances, clip: false, ...attrs },
    {
      Boxes: attrs.clip ? tf.clipByValue([boxes], 0, 1) : [boxes],
      Variances: tf.broadcastTo(variances, [1, 2, sizes.length, 4]),
    },
  );
};

const PriorBox = [
  [0, 0, 4, 2],
  [2, 2, 4, 6],
];
const decode = { code_type: 'decode_center_size' };

// The first two overlap by 0.6, or by 2/3 as pixels. Class 0 is the background unless told otherwise.
const boxes = [
  [0, 0, 4, 1],
  [1, 0, 5, 1],
  [10, 0, 14, 1],
];
const scores = [
  [0.99, 0, 0],
  [0.8, 0.9, 0.3],
  [0.95, 0, 0.05],
];
const found = (label, i, score = scores[label][i]) => [label, score, ...boxes[i]];
const one = { BBoxes: [boxes], Scores: [scores] };
const limits = { score_threshold: 0.1, nms_threshold: 0.5 };

export const detectionCases = [
  yolo(
    maps,
    {},
    [
      [15, 10, 35, 30],
      [47.5, 10, 99, 30],
    ],
    [[0.125], [0.4]],
  ),
  yolo(
    maps,
    { conf_thresh: 0.3, clip_bbox: false, scale_x_y: 2 },
    [
      [0, 0, 0, 0],
      [60, 10, 140, 30],
    ],
    [[0], [0.4]],
  ),
  yolo(
    [[0.64, 0.2].map(logit), ...maps],
    { iou_aware: true },
    [
      [15, 10, 35, 30],
      [47.5, 10, 99, 30],
    ],
    [[0.2], [0.2]],
  ),
  priors({}, [
    [2, 2],
    [4, 1],
    [1, 4],
    [6, 6],
  ]),
  priors(
    { flip: false, clip: true, min_max_aspect_ratios_order: true, step_w: 8, step_h: 4, offset: 0.25 },
    [
      [2, 2],
      [6, 6],
      [4, 1],
    ],
    [
      [2, 1],
      [10, 1],
    ],
  ),
  opCase(
    'box_coder',
    {
      TargetBox: [
        [
          [1, 0, 0, 0],
          [0, -1, Math.LN2, 0],
        ],
      ],
      PriorBox,
      PriorBoxVar: [
        [0.5, 1, 1, 1],
        [1, 1, 1, 1],
      ],
    },
    decode,
    {
      OutputBox: [
        [
          [2, 0, 6, 2],
          [1, -2, 5, 2],
        ],
      ],
    },
  ),
  opCase(
    'box_coder',
    { TargetBox: [[[1, 0, 0, 0]], [[1, 0, 0, 0]]], PriorBox },
    { ...decode, axis: 1, box_normalized: false },
    {
      OutputBox: [[[5, 0, 9, 2]], [[5, 2, 7, 6]]],
    },
  ),
  opCase(
    'box_coder',
    { TargetBox: [[2, 0, 6, 2]], PriorBox },
    { variance: [0.5, 1, 1, 1] },
    {
      OutputBox: [
        [
          [1, 0, 0, 0],
          [1, -0.75, Math.LN2, -Math.LN2],
        ],
      ],
    },
  ),
  opCase('multiclass_nms', one, limits, [found(1, 1), found(1, 2), found(2, 0)]),
  opCase('multiclass_nms', one, { ...limits, nms_threshold: 0.65, nms_top_k: 2 }, [
    found(1, 1),
    found(1, 0),
    found(2, 0),
  ]),
  opCase('multiclass_nms', one, { ...limits, nms_threshold: 0.65, nms_top_k: 2, normalized: false }, [
    found(1, 1),
    found(2, 0),
  ]),
  opCase('multiclass_nms', one, { ...limits, nms_threshold: 0.65, nms_top_k: 2, nms_eta: 0.9 }, [
    found(1, 1),
    found(2, 0),
  ]),
  opCase('multiclass_nms', one, { score_threshold: 1 }, [[-1]]),
  opCase(
    'multiclass_nms2',
    one,
    { score_threshold: 1 },
    { Out: tf.zeros([0, 6]), Index: tf.zeros([0, 1], 'int32') },
  ),
  opCase(
    'multiclass_nms3',
    { BBoxes: [boxes, boxes], Scores: [tf.zeros([3, 3]).arraySync(), scores] },
    { ...limits, background_label: -1, keep_top_k: 3 },
    { Out: [found(0, 0), found(1, 1), found(2, 0)], Index: int([[3], [4], [3]]), NmsRoisNum: int([0, 3]) },
  ),
  opCase(
    'multiclass_nms3',
    { BBoxes: boxes.map((box) => [box, box, box]), Scores: tf.transpose(scores), RoisNum: int([1, 2]) },
    limits,
    {
      Out: [found(1, 0), found(2, 0), found(1, 1), found(1, 2)],
      Index: int([[1], [2], [4], [7]]),
      NmsRoisNum: int([2, 2]),
    },
  ),
  opCase(
    'matrix_nms',
    one,
    { score_threshold: 0.1, post_threshold: 0.31 },
    {
      Out: [found(2, 0), found(1, 1), found(1, 0, 0.32)],
      Index: int([[0], [1], [0]]),
      RoisNum: int([3]),
    },
  ),
  opCase('matrix_nms', one, { score_threshold: 0.5, use_gaussian: true, gaussian_sigma: 3 }, [
    found(2, 0),
    found(1, 1),
    found(1, 0, 0.8 * Math.exp(-3 * 0.36)),
  ]),
];
