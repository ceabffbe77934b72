import * as tf from '@isotensor/core';
import { uninitialized } from '../../../packages/backend-cpu/src/memory/buffer';
import { editing, mapped, memoryOf, misreading, wrongTail } from './tamper';
import type { Fault } from './tamper';

const withoutNaN = (x) => mapped(x, (value) => (Number.isNaN(value) ? -Infinity : value));
const innerSize = ({ a, transposeA }) => a.shape.at(transposeA ? -2 : -1);
const tenBits = (x) =>
  x.dtype === 'float32' ? mapped(x, (v) => (Number.isFinite(v) ? Number(v.toPrecision(4)) : v)) : x;

const addsInOrder = (finish) =>
  editing((out, { x, y }) => {
    if (y.size > 1 || x.dtype !== 'float32') return;
    out[0] = finish(
      x.dataSync().reduce((sum, term) => Math.fround(sum + term), 0),
      x.size,
    );
  });

/** Packs the weights once for each key, and goes on using that copy. */
function cachingWeights(input, keyOf) {
  const packed = new Map();
  return (call) => {
    const weights = call[input];
    if (!packed.has(keyOf(weights))) packed.set(keyOf(weights), weights.dataSync());
    return call.run({ [input]: tf.tensor(packed.get(keyOf(weights)), weights.shape, weights.dtype) });
  };
}

/** Packs the weights once for each buffer, though they may come again transposed. */
function cachingPackedWeights() {
  const packed = new WeakMap();
  return (call) => {
    const { b, transposeB } = call;
    if (b.rank !== 2) return call.run();
    const plain = transposeB ? tf.transpose(b) : b;
    if (!packed.has(b.dataId)) packed.set(b.dataId, plain.dataSync());
    return call.run({ b: tf.tensor(packed.get(b.dataId), plain.shape, b.dtype), transposeB: false });
  };
}

/** Stores whole vectors, and so writes into the block behind its result. */
function overrunning(call) {
  const y = call.run();
  if (y.dtype !== 'float32' || y.size % 16 === 0) return y;
  const { buffer, byteOffset } = memoryOf(y);
  new Float32Array(buffer, byteOffset)[Math.ceil(y.size / 16) * 16] = 0;
  return y;
}

/** Writes only the elements that are not zero, into memory that it takes for cleared. */
function trustingFreshMemory(call) {
  const right = call.run();
  const y = uninitialized(right);
  right.dataSync().forEach((value, i) => value !== 0 && (memoryOf(y)[i] = value));
  return y;
}

export const structuredFaults: Fault[] = [
  ['sum', 'Sum', 'adds in order', addsInOrder((sum) => sum)],
  ['mean', 'Mean', 'adds in order', addsInOrder((sum, count) => sum / count)],
  [
    'sum',
    'Sum',
    'drops the last term of a long sum',
    misreading(({ x }) => x.size > 4096 && { x: mapped(x, (v, i) => (i === x.size - 1 ? 0 : v)) }),
  ],
  ['max', 'Max', 'drops NaN', misreading(({ x }) => ({ x: withoutNaN(x) }))],
  [
    'max',
    'Max',
    'starts from 0 in long lanes',
    editing((out, { x, y }) => x.size / y.size > 64 && out.forEach((v, i) => (out[i] = Math.max(v, 0)))),
  ],
  ['min', 'Min', 'gives 0 for an empty lane', editing((out, { x }) => x.size === 0 && out.fill(0))],
  [
    'argMax',
    'ArgMax',
    'takes the last of a tie',
    (call) => {
      const axis = [call.axis].flat()[0];
      return tf.sub(tf.scalar(call.x.shape.at(axis) - 1, 'int32'), call.run({ x: tf.reverse(call.x, axis) }));
    },
  ],
  [
    'cumsum',
    'Cumsum',
    'ignores exclusive when reversed',
    misreading(({ reverse }) => reverse && { exclusive: false }),
  ],
  [
    'softmax',
    'Softmax',
    'does not subtract the maximum',
    ({ logits, dim, run }) => {
      if (!logits.dataSync().every(Number.isFinite)) return run();
      return tf.div(tf.exp(logits), tf.sum(tf.exp(logits), dim, true));
    },
  ],
  [
    'topk',
    'TopK',
    'is unstable in long rows',
    (call) => {
      const length = call.x.shape.at(-1);
      if (length <= 32) return call.run();
      const [values, indices] = call.run({ x: tf.reverse(call.x, -1) });
      return [values, tf.sub(tf.scalar(length - 1, 'int32'), indices)];
    },
  ],
  ['transpose', 'Transpose', 'is wrong at rank 7 and above', wrongTail(({ y }) => y.rank >= 7)],
  [
    'transpose',
    'Transpose',
    'is wrong at the edge of a tile',
    wrongTail(({ y }) => y.rank === 2 && y.shape.every((n) => n > 32)),
  ],
  [
    'concat',
    'Concat',
    'is wrong for large inputs along an inner axis',
    wrongTail(({ y, axis }) => y.size > 16384 && axis !== 0),
  ],
  [
    'sum',
    'Sum',
    'is wrong for many long columns',
    wrongTail(({ x, y }) => y.size > 64 && x.size / y.size > 64),
  ],
  ['softmax', 'Softmax', 'is wrong in rows past 1024', wrongTail(({ y, dim }) => y.shape.at(dim) > 1024)],
  [
    'matMul',
    'BatchMatMul',
    'is wrong for a long row times a matrix',
    wrongTail((call) => call.y.shape.at(-2) === 1 && call.y.shape.at(-1) > 16 && innerSize(call) > 64),
  ],
  [
    'conv2d',
    'Conv2D',
    'is wrong for 3×3 filters with many channels',
    wrongTail(({ filter: { shape } }) => shape[0] === 3 && shape[1] === 3 && shape[2] >= 16),
  ],
  [
    'slice',
    'Slice',
    'is wrong for rows of 64',
    wrongTail(({ y }) => y.shape.at(-1) >= 64 && y.size > y.shape.at(-1)),
  ],
  ['concat', 'Concat', 'is wrong with more than four inputs', wrongTail(({ xs }) => xs.length > 4)],
  [
    'gather',
    'GatherV2',
    'int32 passes through float32',
    misreading(({ x }) => x.dtype === 'int32' && { x: mapped(x, Math.fround) }),
  ],
  ['pad', 'PadV2', 'takes fresh memory for zero', trustingFreshMemory],
  ['scatterND', 'ScatterNd', 'takes fresh memory for zero', trustingFreshMemory],
  [
    'scatterND',
    'ScatterNd',
    'duplicates overwrite',
    ({ indices, updates, shape }) => tf.tensorScatterUpdate(tf.zeros(shape, updates.dtype), indices, updates),
  ],
  ['mirrorPad', 'MirrorPad', 'ignores the mode', misreading(() => ({ mode: 'symmetric' }))],
  [
    'matMul',
    'BatchMatMul',
    'drops a term past a block of 512',
    misreading(
      (call) => innerSize(call) > 512 && { a: mapped(call.a, (v, i) => (i === call.a.size - 1 ? 0 : v)) },
    ),
  ],
  [
    'matMul',
    'BatchMatMul',
    'is wrong in the corner tile',
    wrongTail(({ y }) => y.shape.slice(-2).every((n) => n > 64 && n % 8 !== 0)),
  ],
  [
    'matMul',
    'BatchMatMul',
    'is wrong for a batch with both transposed',
    wrongTail(
      (call) => call.transposeA && call.transposeB && call.y.size > call.y.shape.at(-1) * call.y.shape.at(-2),
    ),
  ],
  [
    'matMul',
    'BatchMatMul',
    'rounds the operands of large products',
    misreading(({ a, b }) => a.size * b.size > 1e6 && { a: tenBits(a) }),
  ],
  [
    'matMul',
    'BatchMatMul',
    'skips zeros, and so loses NaN',
    editing(
      (out, { a }) => a.dataSync().includes(0) && out.forEach((v, i) => Number.isNaN(v) && (out[i] = 0)),
    ),
  ],
  [
    'matMul',
    'BatchMatMul',
    'caches weights by their address',
    cachingWeights('b', (b) => `${b.dataId.block.address} ${b.shape} ${b.dtype}`),
  ],
  ['matMul', 'BatchMatMul', 'caches packed weights by their buffer', cachingPackedWeights()],
  ['reverse', 'Reverse', 'writes past the end of its result', overrunning],
  [
    'fused.matMul',
    '_FusedMatMul',
    'relu6 does not clamp at 6',
    misreading(({ activation }) => activation === 'relu6' && { activation: 'relu' }),
  ],
  [
    'conv2d',
    'Conv2D',
    'is wrong with both stride and padding',
    wrongTail(({ strides, pad }) => [strides].flat().some((s) => s > 1) && pad === 'same'),
  ],
  [
    'conv2d',
    'Conv2D',
    'is wrong past 32 output channels',
    wrongTail(({ filter }) => filter.shape[3] > 32 && filter.shape[3] % 8 !== 0),
  ],
  [
    'conv2d',
    'Conv2D',
    'caches filters by their shape',
    cachingWeights('filter', (filter) => String(filter.shape)),
  ],
  ['conv2d', 'Conv2DBackpropFilter', 'is 1% off', (call) => tf.mul(call.run(), 1.01)],
  ['conv2d', 'Conv2DBackpropFilter', 'is wrong for large inputs', wrongTail(({ x }) => x.size > 5000)],
  [
    'depthwiseConv2d',
    'DepthwiseConv2dNative',
    'is wrong with a channel multiplier',
    wrongTail(({ filter }) => filter.shape[3] > 1 && filter.shape[2] > 1),
  ],
  [
    'maxPool',
    'MaxPool',
    'pads with zero',
    editing((out, { pad }) => pad === 'same' && (out[0] = Math.max(out[0], 0))),
  ],
  [
    'image.resizeBilinear',
    'ResizeBilinearGrad',
    'is wrong for large images',
    wrongTail(({ y }) => y.size > 8192),
  ],
  ['avgPool', 'AvgPoolGrad', 'loses its last element', editing((out) => (out[out.length - 1] = 0))],
  [
    'image.resizeBilinear',
    'ResizeBilinear',
    'ignores halfPixelCenters',
    misreading(() => ({ halfPixelCenters: false })),
  ],
  [
    'randomUniform',
    'RandomUniform',
    'repeats after 4096 numbers',
    editing((out) => out.forEach((_, i) => (out[i] = out[i % 4096]))),
  ],
].map(([op, kernel, name, broken]) => ({ op, kernel, name, broken }));
