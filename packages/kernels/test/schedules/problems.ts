// Random problems around the sizes at which the schedules of any device change course. The values are small
// whole numbers, so every order of summation gives the same bits, but where a problem says that it is inexact.
import * as tf from '@isotensor/core';
import fc from 'fast-check';

function whole(shape, dtype = 'float32') {
  const size = tf.util.sizeFromShape(shape);
  let state = size + shape.length;
  const values = Int32Array.from({ length: size }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return ((state >>> 16) % 7) - 3;
  });
  return tf.tensor(values, shape, dtype);
}

const upTo = (max, min = 1) => fc.integer({ min, max });
const around = (...sizes) => fc.oneof(upTo(20), ...sizes.map((size) => upTo(size + 2, size - 2)));
const aroundOrAt = (...sizes) => fc.oneof(around(...sizes), fc.constantFrom(...sizes));
const pair = (item) => fc.tuple(item, item);
const flag = fc.boolean();
const dtype = fc.constantFrom('float32', 'int32');
const activation = fc.constantFrom('linear', 'relu', 'relu6', 'prelu', 'leakyrelu');
const pad = fc.oneof(
  fc.constant('same'),
  pair(pair(upTo(4, 0))).map((sides) => [[0, 0], ...sides, [0, 0]]),
);
const windows = { batch: upTo(2), image: pair(upTo(22)), size: pair(upTo(8)), strides: pair(upTo(3)), pad };
const channels = fc.oneof(upTo(10), fc.constantFrom(4, 16));
const convolution = { ...windows, channels, dilations: fc.oneof(fc.constant(1), pair(upTo(2))) };
const lines = {
  outer: upTo(3),
  length: aroundOrAt(32, 256, 1024),
  inner: fc.oneof(fc.constant(1), aroundOrAt(32, 512)),
};
// prettier-ignore
const batches = fc.constantFrom([[], []], [[3], []], [[1], [2]], [[2, 1], [1, 3]], [[2, 3], [2, 1]]);

function epilogue({ activation, hasBias }, channels) {
  const bias = hasBias ? whole([channels]) : undefined;
  return { activation, bias, preluActivationWeights: whole([channels]), leakyreluAlpha: 0.5 };
}

const matMul = (sizes) => ({
  model: { batches, transposeA: flag, transposeB: flag, activation, hasBias: flag, ...sizes },
  compute(args) {
    const { m, k, n, batches, transposeA, transposeB } = args;
    const a = whole([...batches[0], ...(transposeA ? [k, m] : [m, k])]);
    const b = whole([...batches[1], ...(transposeB ? [n, k] : [k, n])]);
    return tf.fused.matMul({ a, b, transposeA, transposeB, ...epilogue(args, n) });
  },
});

const convolve = (op, model) => ({
  model: { ...convolution, activation, hasBias: flag, ...model },
  compute(args) {
    const { batch, image, size, channels, filters, strides, dilations, pad } = args;
    const [x, filter] = [whole([batch, ...image, channels]), whole([...size, channels, filters])];
    const outputs = op === 'conv2d' ? filters : channels * filters;
    return tf.fused[op]({ x, filter, strides, dilations, pad, ...epilogue(args, outputs) });
  },
});

const pool = (op) => ({
  model: { ...windows, pad: fc.constantFrom('same', 'valid'), channels },
  compute: ({ batch, image, channels, size, strides, pad }) =>
    tf[op](whole([batch, ...image, channels]), size, strides, pad),
});

const alongLines = (sizes) => ({
  model: {
    op: fc.constantFrom('sum', 'max', 'min', 'cumsum'),
    dtype,
    exclusive: flag,
    reverse: flag,
    ...sizes,
  },
  compute: ({ op, outer, length, inner, dtype, exclusive, reverse }) =>
    tf[op](whole([outer, length, inner], dtype), 1, exclusive, reverse),
});

export const problems = {
  'deep matMul': matMul({ m: upTo(14), k: aroundOrAt(256, 1024, 2049), n: aroundOrAt(32, 130) }),
  'wide matMul': matMul({ m: aroundOrAt(64, 128, 256), k: aroundOrAt(16, 32), n: aroundOrAt(64, 128, 256) }),
  conv2d: convolve('conv2d', { filters: fc.oneof(upTo(19), fc.constant(32)) }),
  'pointwise conv2d': convolve('conv2d', {
    filters: aroundOrAt(32),
    size: fc.constant([1, 1]),
    strides: upTo(2),
  }),
  'gradients of conv2d': {
    model: { ...convolution, filters: aroundOrAt(16), ofFilter: flag },
    compute({ batch, image, size, channels, filters, strides, dilations, pad, ofFilter }) {
      const operands = [whole([batch, ...image, channels]), whole([...size, channels, filters])];
      const y = (x, filter) => tf.conv2d(x, filter, dilations === 1 ? strides : 1, pad, 'NHWC', dilations);
      return tf.grads(y)(operands, whole(y(...operands).shape))[Number(ofFilter)];
    },
  },
  depthwiseConv2d: convolve('depthwiseConv2d', { filters: fc.constantFrom(1, 1, 2) }),
  conv2dFilterGradient: {
    model: { ...convolution, filters: aroundOrAt(16, 32) },
    compute({ batch, image, size, channels, filters, strides, pad }) {
      const x = whole([batch, ...image, channels]);
      const gradient = tf.grad((filter) => {
        const y = tf.conv2d(x, filter, strides, pad);
        return y.mul(whole(y.shape));
      });
      return gradient(whole([...size, channels, filters]));
    },
  },
  maxPool: pool('maxPool'),
  avgPool: pool('avgPool'),
  'reductions and scans': alongLines(lines),
  'long reductions and scans': alongLines({
    outer: upTo(2),
    length: aroundOrAt(4096, 70000),
    inner: upTo(4),
  }),
  softmax: {
    model: { ...lines, inner: fc.constantFrom(1, 1, 3, 33), op: fc.constantFrom('softmax', 'logSoftmax') },
    compute: ({ op, outer, length, inner }) => tf[op](whole([outer, length, inner]), 1),
    inexact: true,
  },
  fft: {
    model: {
      lines: upTo(9),
      length: fc.constantFrom(1, 2, 8, 17, 64, 1024, 2048),
      op: fc.constantFrom('fft', 'ifft'),
    },
    compute: ({ op, lines, length }) =>
      tf[op](tf.complex(whole([lines, length]), whole([lines, 1, length]).squeeze([1]))),
    inexact: true,
  },
  transposes: {
    model: {
      shape: fc.tuple(upTo(5), around(32), upTo(6), around(32, 64)),
      order: fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
    },
    compute: ({ shape, order }) => tf.transpose(whole(shape), order),
  },
  'large elementwise ops and slices': {
    model: { rows: around(260), columns: aroundOrAt(132, 256), skipped: upTo(4, 0), by: upTo(3, 0), dtype },
    compute({ rows, columns, skipped, by, dtype }) {
      const x = tf.slice(whole([rows, columns + skipped], dtype), [0, skipped]);
      return tf.maximum(x, whole([[], [columns], [rows, 1], [rows, columns]][by], dtype));
    },
  },
  topk: {
    model: { dtype, length: around(48, 512, 1400), k: around(60, 600) },
    compute: ({ dtype, length, k }) => tf.topk(whole([2, length], dtype), Math.min(k, length)).indices,
  },
  scatter: {
    model: { dtype, count: around(300, 3000), width: upTo(9) },
    compute: ({ dtype, count, width }) =>
      tf.scatterND(
        tf.tensor(whole([count], 'int32').dataSync().map(Math.abs)),
        whole([count, width], dtype),
        [5, width],
      ),
  },
};

/** Demands that two ways to run a problem, each a function of `compute`, give the same values. */
export function checkAgreement({ model, compute, inexact }, [subject, reference], options) {
  const property = fc.property(fc.record(model), (args) => {
    const values = () => tf.tidy(() => compute(args).dataSync());
    const [found, expected] = [subject(values), reference(values)];
    const allowed = inexact ? 4e-6 * expected.reduce((most, value) => Math.max(most, Math.abs(value)), 0) : 0;
    const index = expected.findIndex(
      (value, i) => !Object.is(value, found[i]) && !(Math.abs(value - found[i]) <= allowed),
    );
    if (index >= 0 || found.length !== expected.length)
      throw new Error(`Element ${index} of ${found.length} is ${found[index]}, not ${expected[index]}.`);
  });
  fc.assert(property, { seed: 7, ...options });
}
