import { scalar } from '../host-tensor';
import type { Layer, Workload } from './builder';
import { Layers, sequence } from './layers';

/** An image classifier, with batch norm already folded into the convolutions. */
export interface ClassifierSize {
  batch?: number;
  resolution: number;
  /** Multiplies every count of channels. */
  width: number;
  classes: number;
}

/** Expansion, channels, blocks and first stride of each stage (Sandler et al. 2018). */
const MOBILENET_STAGES = [
  [1, 16, 1, 1],
  [6, 24, 2, 2],
  [6, 32, 3, 2],
  [6, 64, 4, 2],
  [6, 96, 3, 1],
  [6, 160, 3, 2],
  [6, 320, 1, 1],
];

export function mobileNetV2({ batch = 1, resolution, width, classes }: ClassifierSize): Workload {
  return (b, random) => {
    const make = new Layers(b, random);
    const image = b.image(random.tensor([batch, resolution, resolution, 3]));
    const activation = 'relu6';
    let inputs = 32 * width;
    const layers = [make.convolution(3, inputs, { stride: 2, activation })];
    for (const [expansion, channels, blocks, firstStride] of MOBILENET_STAGES) {
      for (let block = 0; block < blocks; block++) {
        const [hidden, outputs] = [inputs * expansion, channels * width];
        const isResidual = block > 0;
        const branch = sequence([
          ...(expansion > 1 ? [make.convolution(inputs, hidden, { size: 1, activation })] : []),
          make.convolution(hidden, 'depthwise', { stride: isResidual ? 1 : firstStride, activation }),
          make.convolution(hidden, outputs, { size: 1, gain: isResidual ? 0.5 : 1 }),
        ]);
        layers.push(isResidual ? (x) => b.add(branch(x), x) : branch);
        inputs = outputs;
      }
    }
    const features = 1280 * width;
    const model = sequence([
      ...layers,
      make.convolution(inputs, features, { size: 1, activation }),
      b.globalAveragePool,
      make.dense(features, classes),
    ]);
    return () => model(image);
  };
}

/** He et al. 2016. */
export function resNet18({ batch = 1, resolution, width, classes }: ClassifierSize): Workload {
  return (b, random) => {
    const make = new Layers(b, random);
    const image = b.image(random.tensor([batch, resolution, resolution, 3]));
    let inputs = 64 * width;
    const stem = make.convolution(3, inputs, { size: 7, stride: 2, activation: 'relu' });
    const layers = [stem];
    layers.push((x) => b.maxPool(x, 3, 2));
    for (const channels of [64, 64, 128, 128, 256, 256, 512, 512]) {
      const outputs = channels * width;
      const stride = outputs === inputs ? 1 : 2;
      const first = make.convolution(inputs, outputs, { stride, activation: 'relu' });
      const second = make.convolution(outputs, outputs, { gain: 0.5 });
      const shortcut = sequence(stride === 1 ? [] : [make.convolution(inputs, outputs, { size: 1, stride })]);
      layers.push((x) => b.relu(b.add(second(first(x)), shortcut(x))));
      inputs = outputs;
    }
    const model = sequence([...layers, b.globalAveragePool, make.dense(inputs, classes)]);
    return () => model(image);
  };
}

export interface EncoderSize {
  tokens: number;
  width: number;
  heads: number;
  depth: number;
}

/** The blocks of BERT (Devlin et al. 2019), on one sequence of embeddings. */
export function transformerEncoder({ tokens, width, heads, depth }: EncoderSize): Workload {
  return (b, random) => {
    const make = new Layers(b, random);
    const embeddings = b.input(random.tensor([tokens, width]));
    type V = typeof embeddings;
    const scale = b.constant(scalar(Math.sqrt(heads / width)));
    const byHead = (x: V, order: number[]): V =>
      b.transpose(b.reshape(x, [tokens, heads, width / heads]), order);

    const attention = (): Layer<V> => {
      const [query, key, value, output] = Array.from({ length: 4 }, () => make.dense(width, width));
      return (x) => {
        const scores = b.matMul(byHead(query(x), [1, 0, 2]), byHead(key(x), [1, 2, 0]));
        const mixed = b.matMul(b.softmax(b.mul(scores, scale)), byHead(value(x), [1, 0, 2]));
        return output(b.reshape(b.transpose(mixed, [1, 0, 2]), [tokens, width]));
      };
    };
    const feedForward = (): Layer<V> =>
      sequence([make.dense(width, 4 * width), make.gelu(), make.dense(4 * width, width)]);
    const residual = (branch: Layer<V>): Layer<V> => {
      const normalise = make.layerNorm(width);
      return (x) => normalise(b.add(branch(x), x));
    };

    const blocks = Array.from({ length: depth }, () => [residual(attention()), residual(feedForward())]);
    const model = sequence(blocks.flat());
    return () => model(embeddings);
  };
}
