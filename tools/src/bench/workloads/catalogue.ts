import type { Workload } from './builder';
import { mobileNetV2, resNet18, transformerEncoder } from './models';
import { add, convolution, elementwiseChain, matMul, scatterRows, softmax, sum, transpose } from './ops';
import { smallConvNet, type Training } from './training';

const IMAGENET = { resolution: 224, width: 1, classes: 1000 };

/** With `times` as many rows, images or tokens. The names are plain ASCII without commas, so that `--only` can take them. */
const workloadsAt = (times: number): Record<string, Workload> => ({
  'matmul 128x128x128': matMul(128 * times, 128, 128),
  'matmul 512x512x512': matMul(512 * times, 512, 512),
  'matmul 1024x1024x1024': matMul(1024 * times, 1024, 1024),
  'matmul 197x771x333': matMul(197 * times, 771, 333),
  'matmul 1x1280x1001': matMul(times, 1280, 1001),
  'conv3x3 224x224x3 to 32 stride 2': convolution(times, 224, 3, 32, { stride: 2, activation: 'relu6' }),
  'conv3x3 56x56x64 to 64': convolution(times, 56, 64, 64, { activation: 'relu' }),
  'conv3x3 14x14x256 to 256': convolution(times, 14, 256, 256, { activation: 'relu' }),
  'depthwise 112x112x32': convolution(times, 112, 32, 'depthwise', { activation: 'relu6' }),
  'depthwise 56x56x144 stride 2': convolution(times, 56, 144, 'depthwise', {
    stride: 2,
    activation: 'relu6',
  }),
  'depthwise 14x14x576': convolution(times, 14, 576, 'depthwise', { activation: 'relu6' }),
  'elementwise chain 1000x1000': elementwiseChain(1000 * times, 1000),
  'softmax 1024x1000': softmax([1024 * times, 1000]),
  'transpose 1024x1024': transpose([1024 * times, 1024], [1, 0]),
  'transpose 4x56x56x64 to NCHW': transpose([4 * times, 56, 56, 64], [0, 3, 1, 2]),
  'sum 96x112x128 axis 0': sum([96 * times, 112, 128], 0),
  'sum 96x112x128 axis 1': sum([96 * times, 112, 128], 1),
  'sum 96x112x128 axis 2': sum([96 * times, 112, 128], 2),
  'scatterND 4096 rows into 16384x64': scatterRows(4096 * times, 16384 * times, 64),
  'tiny add': add(4 * times),
  MobileNetV2: mobileNetV2({ ...IMAGENET, batch: times }),
  'ResNet-18': resNet18({ ...IMAGENET, batch: times }),
  'transformer encoder 4x256 on 128 tokens': transformerEncoder({
    tokens: 128 * times,
    width: 256,
    heads: 4,
    depth: 4,
  }),
});

export const workloads = workloadsAt(1);

export const tenfoldName = (name: string): string => `${name} x10`;
export const tenfold = Object.fromEntries(
  Object.entries(workloadsAt(10)).map(([name, workload]) => [tenfoldName(name), workload]),
);

/** Like the trained models, these are raced on the CPU alone. */
export const trainings: Record<string, Training> = {
  'training step of a small convnet on 32x28x28': smallConvNet(32, 28),
};
