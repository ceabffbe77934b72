import type { Workload } from './builder';
import { mobileNetV2, resNet18, transformerEncoder } from './models';
import { add, convolution, elementwiseChain, matMul, scatterRows, softmax, sum, transpose } from './ops';
import { smallConvNet, type Training } from './training';

const IMAGENET = { resolution: 224, width: 1, classes: 1000 };

/** The names are plain ASCII without commas, so that `--only` can take them. */
export const workloads: Record<string, Workload> = {
  'matmul 128x128x128': matMul(128, 128, 128),
  'matmul 512x512x512': matMul(512, 512, 512),
  'matmul 1024x1024x1024': matMul(1024, 1024, 1024),
  'matmul 197x771x333': matMul(197, 771, 333),
  'matmul 1x1280x1001': matMul(1, 1280, 1001),
  'conv3x3 224x224x3 to 32 stride 2': convolution(224, 3, 32, { stride: 2, activation: 'relu6' }),
  'conv3x3 56x56x64 to 64': convolution(56, 64, 64, { activation: 'relu' }),
  'conv3x3 14x14x256 to 256': convolution(14, 256, 256, { activation: 'relu' }),
  'depthwise 112x112x32': convolution(112, 32, 'depthwise', { activation: 'relu6' }),
  'depthwise 56x56x144 stride 2': convolution(56, 144, 'depthwise', { stride: 2, activation: 'relu6' }),
  'depthwise 14x14x576': convolution(14, 576, 'depthwise', { activation: 'relu6' }),
  'elementwise chain 1000x1000': elementwiseChain(1000, 1000),
  'softmax 1024x1000': softmax([1024, 1000]),
  'transpose 1024x1024': transpose([1024, 1024], [1, 0]),
  'transpose 4x56x56x64 to NCHW': transpose([4, 56, 56, 64], [0, 3, 1, 2]),
  'sum 96x112x128 axis 0': sum([96, 112, 128], 0),
  'sum 96x112x128 axis 1': sum([96, 112, 128], 1),
  'sum 96x112x128 axis 2': sum([96, 112, 128], 2),
  'scatterND 4096 rows into 16384x64': scatterRows(4096, 16384, 64),
  'tiny add': add(4),
  MobileNetV2: mobileNetV2(IMAGENET),
  'ResNet-18': resNet18(IMAGENET),
  'transformer encoder 4x256 on 128 tokens': transformerEncoder({
    tokens: 128,
    width: 256,
    heads: 4,
    depth: 4,
  }),
};

/** These are raced on the CPU alone. */
export const trainings: Record<string, Training> = {
  'training step of a small convnet on 32x28x28': smallConvNet(32, 28),
};
