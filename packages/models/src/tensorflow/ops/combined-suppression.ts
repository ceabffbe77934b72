// The last step of many detectors: suppression in each class, and then the best of all classes, for each image.
import * as tf from '@isotensor/core';
import { type Args, attribute, input } from '../params';
import { rows } from '../row';

const params = {
  boxes: input.tensor(0),
  scores: input.tensor(1),
  perClass: input.number(2),
  total: input.number(3),
  iouThreshold: input.number(4),
  scoreThreshold: input.number(5),
  padsPerClass: attribute.bool('pad_per_class', false),
  clips: attribute.bool('clip_boxes', true),
};

type Suppression = Args<typeof params, tf.Tensor>;

interface Detection {
  readonly box: number[];
  readonly score: number;
  readonly label: number;
}

/** @param boxes for each anchor, one box, or one for each class. */
function detect(boxes: number[][][], scores: number[][], label: number, args: Suppression): Detection[] {
  const { perClass, iouThreshold, scoreThreshold } = args;
  const candidates = scores.flatMap(({ [label]: score }, anchor) =>
    score > scoreThreshold ? [{ box: boxes[anchor][label] ?? boxes[anchor][0], score, label }] : [],
  );
  if (candidates.length === 0) return [];
  const chosen = tf.tidy(() => {
    const [corners, ranks] = [candidates.map(({ box }) => box), candidates.map(({ score }) => score)];
    return tf.image.nonMaxSuppression(corners, ranks, perClass, iouThreshold).arraySync();
  });
  return chosen.map((index) => candidates[index]);
}

function suppress(args: Suppression): tf.Tensor[] {
  const { boxes, scores, perClass, total, padsPerClass, clips } = args;
  const [batch, anchors, classes] = scores.shape;
  if (scores.rank !== 3 || ![1, classes].some((q) => `${boxes.shape}` === `${[batch, anchors, q, 4]}`)) {
    throw new Error(`boxes of shape [${boxes.shape}] do not go with scores of shape [${scores.shape}]`);
  }
  const length = padsPerClass ? Math.min(total, perClass * classes) : total;
  const [allBoxes, allScores] = [boxes.arraySync() as number[][][][], scores.arraySync() as number[][][]];
  const images = allScores.map((own, image) =>
    Array.from({ length: classes }, (_, label) => detect(allBoxes[image], own, label, args))
      .flat()
      .sort((a, b) => b.score - a.score)
      .slice(0, length),
  );
  const padded = (inner: number[], read: (detection: Detection) => number[]): tf.Tensor => {
    const result = tf.buffer([batch, length, ...inner]);
    images.forEach((found, image) => result.values.set(found.flatMap(read), (image * result.size) / batch));
    return result.toTensor();
  };
  const corners = padded([4], ({ box }) => box);
  return [
    clips ? tf.clipByValue(corners, 0, 1) : corners,
    padded([], ({ score }) => [score]),
    padded([], ({ label }) => [label]),
    tf.tensor1d(
      images.map((found) => found.length),
      'int32',
    ),
  ];
}

export const combinedSuppression = rows('CombinedNonMaxSuppression', {
  params,
  outputs: ['nmsed_boxes', 'nmsed_scores', 'nmsed_classes', 'valid_detections'],
  run: suppress,
});
