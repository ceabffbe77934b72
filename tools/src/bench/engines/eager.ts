import type { compile } from '@isotensor/graph';
import type * as TensorFlow from '@tensorflow/tfjs-core';
import type { HostTensor } from '../host-tensor';
import type { Builder, Workload } from '../workloads/builder';
import { Random } from '../workloads/random';
import type { Job } from './engine';

/** TensorFlow.js's namespace, or ours, which has the same names and signatures. */
export type Tf = typeof TensorFlow;
export type Compile = typeof compile;
type Tensor = TensorFlow.Tensor;
type Image = TensorFlow.Tensor4D;

function eagerBuilder(tf: Tf, owned: Tensor[], isCompiled: boolean): Builder<Tensor> {
  const upload = ({ data, shape }: HostTensor<Float32Array | Int32Array>): Tensor => {
    const tensor = tf.tensor(data, shape);
    owned.push(tensor);
    return tensor;
  };
  // A compiler would work out beforehand all that follows from captured tensors, but reads a variable in each run.
  const input: typeof upload = (values) => {
    const tensor = upload(values);
    return isCompiled ? owned[owned.push(tf.variable(tensor, false)) - 1] : tensor;
  };
  // Taken from the namespace once, since each read of an export may go through a getter.
  const { add, sub, mul, div, matMul, relu, tanh, sigmoid, erf, sqrt, square } = tf;
  const { softmax, mean, sum, reshape, transpose, scatterND, maxPool, fused } = tf;
  return {
    input,
    image: input,
    indices: input,
    constant: upload,
    convolution({ depthwise, stride: strides, activation, ...weights }) {
      const convolve = depthwise ? fused.depthwiseConv2d : fused.conv2d;
      const [filter, bias] = [upload(weights.filter) as Image, upload(weights.bias)];
      return (x) => convolve({ x: x as Image, filter, strides, pad: 'same', bias, activation });
    },
    dense(weights, offsets) {
      const [b, bias] = [upload(weights), upload(offsets)];
      return (a) => fused.matMul({ a, b, bias });
    },
    ...{ add, sub, mul, div, matMul, relu, tanh, sigmoid, erf, sqrt, square },
    ...{ softmax, sum, reshape, transpose, scatterND },
    mean: (x) => mean(x, -1, true),
    maxPool: (x, size, stride) => maxPool(x as Image, size, stride, 'same'),
    // TensorFlow.js would transpose the image for a mean over its middle axes.
    globalAveragePool(x) {
      const [batch, height, width, channels] = (x as Image).shape;
      return reshape(tf.avgPool(x as Image, [height, width], 1, 'valid'), [batch, channels]);
    },
  };
}

/**
 * Runs a workload op by op, or through `compile`. Inputs and weights are made once, and each run has a `tidy` of its own.
 * A device works apart from the caller, so there the last run of a batch has its result read.
 */
export function eagerJob(
  tf: Tf,
  workload: Workload,
  { onDevice = false, compile }: { onDevice?: boolean; compile?: Compile } = {},
): Job {
  const { tidy } = tf;
  const owned: Tensor[] = [];
  const eager = workload(eagerBuilder(tf, owned, compile !== undefined), new Random());
  const compiled = compile?.(eager);
  const forward = compiled ?? eager;
  const discard = (): void => void forward();
  return {
    async result() {
      const output = tidy(forward);
      const data = Float32Array.from(await output.data());
      output.dispose();
      return { shape: [...output.shape], data };
    },
    async repeat(count) {
      for (let i = onDevice ? 1 : 0; i < count; i++) tidy(discard);
      if (!onDevice || count === 0) return;
      const output = tidy(forward);
      await output.data();
      output.dispose();
    },
    peakBytes: async () => (await tf.profile(() => tidy(discard))).peakBytes,
    dispose() {
      compiled?.dispose();
      tf.dispose(owned);
    },
  };
}
