// A program in the habits of TensorFlow.js users. It is only type-checked, against the built declarations.
import * as tf from '@isotensor/core';
import { configureCpu } from '@isotensor/backend-cpu';
import { runConformance } from '@isotensor/conformance';
import { elementwise, math } from '@isotensor/kernels';
import { DeviceContext, Operator, OpRegistry, Scope } from '@isotensor/graph';
import { loadModel, type Model } from '@isotensor/models';

configureCpu({ threads: 2 });

export function ranks(): [number, number[], number[][], [number, number]] {
  const a = tf.tensor2d([1, 2, 3, 4], [2, 2]);
  const zeros: tf.Tensor2D = tf.zeros([2, 2]);
  const noise: tf.Tensor2D = tf.randomNormal([2, 2]);
  const sum: tf.Tensor2D = a.add(zeros).mul(noise);
  const product: tf.Tensor2D = tf.matMul(a, sum);
  const total = product.sum<tf.Scalar>();
  const row = tf.concat([tf.tensor1d([1]), tf.range(0, 3)]);
  const [left] = tf.split(a, 2, 1) as tf.Tensor2D[];
  const batch: tf.Tensor3D = tf.expandDims(a);
  tf.dispose([left, batch, { total }]);
  return [total.arraySync(), row.arraySync(), tf.relu(a).arraySync(), a.transpose().square().shape];
}

export function convolve(picture: tf.PixelData, filter: tf.Tensor4D): tf.Tensor4D {
  return tf.tidy(() => {
    const pixels = tf.image.resizeBilinear(tf.browser.fromPixels(picture), [32, 32]);
    const batch = pixels.toFloat().div(255).expandDims<tf.Tensor4D>(0);
    const features = tf.conv2d(batch, filter, 1, 'same').relu();
    const fused = tf.fused.conv2d({ x: features, filter, strides: 1, pad: 'same', activation: 'relu' });
    return tf.maxPool(fused, 2, 2, 'valid');
  });
}

export function train(xs: tf.Tensor2D, ys: tf.Tensor2D, data: tf.TensorLike): tf.NamedTensorMap {
  const w = tf.variable(tf.randomNormal<tf.Rank.R2>([2, 2]));

  const optimizer: tf.Optimizer = tf.train.adam(0.1);
  const loss = (): tf.Scalar => tf.losses.meanSquaredError(ys, xs.matMul(w), 1, tf.Reduction.MEAN);
  optimizer.minimize(() => xs.matMul(w).sub(data).square().mean(), true, [w])?.dispose();
  const { grads } = optimizer.computeGradients(loss);
  optimizer.applyGradients(grads);
  w.assign(w.sub(grads[w.name]));
  return grads;
}

export function gradients(x: tf.Tensor1D): tf.Tensor[] {
  const inferred = tf.customGrad((input, save) => {
    (save as tf.GradSaveFunc)([input as tf.Tensor]);
    return { value: (input as tf.Tensor).square(), gradFunc: (dy, saved) => [dy.mul(saved[0].abs())] };
  });
  const annotated = tf.customGrad((input: tf.Tensor, save: tf.GradSaveFunc) => {
    save([input]);
    return { value: input.square(), gradFunc: (dy: tf.Tensor, [saved]: tf.Tensor[]) => dy.mul(saved) };
  });
  const { grad } = tf.valueAndGrad((v: tf.Tensor1D) => v.square().sum())(x);
  return [tf.grad(inferred)(x), tf.grad(annotated)(x), grad, ...tf.grads((a, b) => a.mul(b))([x, x])];
}

export async function memory(): Promise<Float32Array> {
  using x = tf.ones([2]);
  using w = tf.variable(x);
  using y = await tf.tidyAsync(async (scope) => w.mul((await scope.wait(x.data()))[0]));
  return y.data<'float32'>();
}

export const Scale = tf.defineOp({
  name: 'Scale',
  doc: 'Multiplies by a constant.',
  inputs: { x: { doc: 'Any numbers.' } },
  outputs: { y: { doc: 'The products.' } },
  attrs: { by: tf.attr.float('The factor.').default(1) },
  infer: ({ x }) => ({ shape: x.shape, dtype: x.dtype }),
});

export const expKernel = elementwise('exp', ([x]) => math.exp(x.to('float32')));
export const report = runConformance('cpu', { only: 'exp/' });

const scaleKernel: tf.KernelConfig = {
  kernelName: 'Scale',
  backendName: 'cpu',
  kernelFunc: ({ inputs, attrs }) => tf.mul(inputs.x as tf.Tensor, attrs.by as number),
};
tf.registerKernel(scaleKernel);

const scaleGradient: tf.GradConfig = {
  kernelName: 'Scale',
  saveAllInputs: true,
  gradFunc: (dy: tf.Tensor | tf.Tensor[], _saved: tf.Tensor[], attrs: tf.NamedAttrMap) => ({
    x: () => tf.mul(dy as tf.Tensor, attrs.by as number),
  }),
};
tf.registerGradient(scaleGradient);

class Nothing extends Operator {
  run(): void {}
}
OpRegistry.register(tf.defineOp({ name: 'Nothing', doc: 'Does nothing.', inputs: {}, outputs: {} }), Nothing);

export async function graphs(image: tf.Tensor4D): Promise<tf.NamedTensorMap> {
  const scope = new Scope();
  scope.createVariable('x').value = image;
  OpRegistry.createOp({ type: 'Scale', inputs: ['x'], outputs: ['y'] }).run(scope, new DeviceContext('cpu'));
  const model: Model = await loadModel('model.json');
  return model.run({ image }, ['Identity:1']);
}

export function lessUsual(x: tf.Tensor2D, nested: tf.RecursiveArray<number>, fill: tf.ScalarLike) {
  const joined = x.concat([x]).prelu(0.1).cumsum<tf.Rank.R2>(1);
  const best = joined.topk<tf.Tensor2D>(2).values.reshapeAs<tf.Tensor2D>(x);
  const rows: number[][] = best.arraySync();
  return {
    rows,
    plain: tf.tensor(nested),
    dense: tf.sparseToDense([0], [1], [2], fill),
    buffer: x.bufferSync(),
  };
}
