import type * as TensorFlow from '@tensorflow/tfjs-core';
import type { HostTensor } from '../host-tensor';
import type { Random } from './random';

type Tensor = TensorFlow.Tensor;
type Image = TensorFlow.Tensor4D;

/** A step of gradient descent. Only the engines that have TensorFlow.js's API, and gradients, can run one. */
export interface Training {
  data(random: Random): { batch: HostTensor[]; weights: HostTensor[] };
  loss(tf: typeof TensorFlow, batch: Tensor[], weights: Tensor[]): TensorFlow.Scalar;
}

/** Two convolutions, each with a rectifier and pooling, and a dense layer, on grey images of ten classes. */
export function smallConvNet(batch: number, resolution: number): Training {
  const [first, second, classes] = [8, 16, 10];
  const features = (resolution / 4) ** 2 * second;
  return {
    data(random) {
      const labels = new Float32Array(batch * classes);
      for (let i = 0; i < batch; i++) labels[i * classes + Math.floor(random.next() * classes)] = 1;
      const layer = (shape: number[], fanIn: number): HostTensor[] => [
        random.tensor(shape, Math.sqrt(1 / fanIn)),
        random.tensor(shape.slice(-1), 0.1),
      ];
      return {
        batch: [random.tensor([batch, resolution, resolution, 1]), { shape: [batch, classes], data: labels }],
        weights: [
          ...layer([3, 3, 1, first], 9),
          ...layer([3, 3, first, second], 9 * first),
          ...layer([features, classes], features),
        ],
      };
    },
    loss(tf, [images, labels], [filter1, bias1, filter2, bias2, dense, bias]) {
      const block = (x: Tensor, filter: Tensor, offsets: Tensor): Tensor => {
        const y = tf.add<Image>(tf.conv2d(x as Image, filter as Image, 1, 'same'), offsets);
        return tf.maxPool(tf.relu(y), 2, 2, 'valid');
      };
      const hidden = block(block(images, filter1, bias1), filter2, bias2);
      const logits = tf.add(tf.matMul(tf.reshape(hidden, [batch, features]), dense), bias);
      return tf.losses.softmaxCrossEntropy(labels, logits);
    },
  };
}
