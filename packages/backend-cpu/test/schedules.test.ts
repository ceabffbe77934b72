// Each schedule against the portable solution of its problem, around the sizes at which it changes course.
// The values are small whole numbers, so every order of summation gives the same bits.
import * as tf from '@isotensor/core';
import { configureCpu } from '@isotensor/backend-cpu';
import fc from 'fast-check';

function whole(shape, dtype = 'float32') {
  return tf.cast(tf.randomUniformInt(shape, -3, 4, shape.length + tf.util.sizeFromShape(shape)), dtype);
}

function portably(compute) {
  const backend = tf.backend();
  const { schedules } = backend;
  backend.schedules = undefined;
  try {
    return compute();
  } finally {
    backend.schedules = schedules;
  }
}

/** Adding zero makes -0 and 0 one. */
const bytesOf = (tensor) => Buffer.from(tf.add(tensor, tf.zerosLike(tensor)).dataSync().buffer);

function agrees(model, compute, numRuns = 80) {
  const property = fc.property(fc.record(model), fc.integer({ min: 1, max: 3 }), (args, threads) => {
    configureCpu({ threads });
    tf.tidy(() => expect(bytesOf(compute(args)).equals(bytesOf(portably(() => compute(args))))).toBe(true));
  });
  fc.assert(property, { seed: 7, numRuns });
}

const upTo = (max, min = 1) => fc.integer({ min, max });
const around = (...sizes) => fc.oneof(upTo(20), ...sizes.map((size) => upTo(size + 2, size - 2)));
const pair = (item) => fc.tuple(item, item);
const activation = fc.constantFrom('linear', 'relu', 'relu6', 'prelu', 'leakyrelu');
const pad = fc.oneof(
  fc.constant('same'),
  pair(pair(upTo(4, 0))).map((sides) => [[0, 0], ...sides, [0, 0]]),
);

function epilogue({ activation, hasBias }, channels) {
  const bias = hasBias ? whole([channels]) : undefined;
  return { activation, bias, preluActivationWeights: whole([channels]), leakyreluAlpha: 0.5 };
}

test('matMul, over tiles, panel blocks, passes, transposes and broadcast batches', () => {
  const batches = fc.constantFrom(
    [[], []],
    [[3], []],
    [[1], [2]],
    [
      [2, 1],
      [1, 3],
    ],
    [
      [2, 3],
      [2, 1],
    ],
  );
  const [transposeA, transposeB, hasBias] = [fc.boolean(), fc.boolean(), fc.boolean()];
  const sizes = { m: upTo(14), k: around(256, 1024, 2049), n: around(32, 130) };
  agrees({ ...sizes, batches, transposeA, transposeB, activation, hasBias }, (args) => {
    const { m, k, n, batches, transposeA, transposeB } = args;
    const a = whole([...batches[0], ...(transposeA ? [k, m] : [m, k])]);
    const b = whole([...batches[1], ...(transposeB ? [n, k] : [k, n])]);
    return tf.fused.matMul({ a, b, transposeA, transposeB, ...epilogue(args, n) });
  });
});

const windows = { batch: upTo(2), image: pair(upTo(22)), size: pair(upTo(8)), strides: pair(upTo(3)), pad };

test.each(['conv2d', 'depthwiseConv2d'])('%s, over every kind of window', (op) => {
  const filters = upTo(op === 'conv2d' ? 19 : 2);
  const options = {
    channels: upTo(10),
    filters,
    dilations: pair(upTo(2)),
    activation,
    hasBias: fc.boolean(),
  };
  agrees({ ...windows, ...options }, (args) => {
    const { batch, image, size, channels, filters, strides, dilations, pad } = args;
    const [x, filter] = [whole([batch, ...image, channels]), whole([...size, channels, filters])];
    const outputs = op === 'conv2d' ? filters : channels * filters;
    return tf.fused[op]({ x, filter, strides, dilations, pad, ...epilogue(args, outputs) });
  });
});

test.each(['maxPool', 'avgPool'])('%s, over every kind of window', (op) => {
  agrees({ ...windows, pad: fc.constantFrom('same', 'valid'), channels: upTo(10) }, (args) => {
    const { batch, image, channels, size, strides, pad } = args;
    return tf[op](whole([batch, ...image, channels]), size, strides, pad);
  });
});

const dtype = fc.constantFrom('float32', 'int32');

test('reductions and scans, over blocks and passes', () => {
  const op = fc.constantFrom('sum', 'max', 'min', 'cumsum');
  agrees(
    {
      op,
      dtype,
      outer: upTo(3),
      length: around(32, 256, 1024),
      inner: fc.oneof(fc.constant(1), around(512)),
    },
    (args) => tf[args.op](whole([args.outer, args.length, args.inner], args.dtype), 1),
  );
});

test('transposes, over squares and blocks', () => {
  const order = fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 });
  const shape = fc.tuple(upTo(5), around(32), upTo(6), around(32, 64));
  agrees({ shape, order }, ({ shape, order }) => tf.transpose(whole(shape), order));
});

test('topk, on both sides of where it stops sorting everything', () => {
  agrees(
    { dtype, length: around(48, 700), k: around(60) },
    ({ dtype, length, k }) => tf.topk(whole([2, length], dtype), Math.min(k, length)).indices,
  );
});

test('scatter, with few and with many updates to a row', () => {
  agrees({ dtype, count: around(300), width: upTo(9) }, ({ dtype, count, width }) =>
    tf.scatterND(tf.abs(whole([count, 1], 'int32')), whole([count, width], dtype), [5, width]),
  );
});

test('a long run of updates to one element loses no accuracy, and may be infinite', () => {
  const sums = tf.scatterND(tf.zeros([1e6, 1], 'int32'), tf.tile([[0.1, Infinity]], [1e6, 1]), [1, 2]);
  expect(sums.arraySync()).toEqual([[Math.fround(1e6 * Math.fround(0.1)), Infinity]]);
});

test('a long running sum loses no accuracy', () => {
  const sums = tf.cumsum(tf.fill([3e6], 0.1)).dataSync();
  const worst = sums.reduce((most, sum, i) => Math.max(most, Math.abs(sum / (0.1 * (i + 1)) - 1)), 0);
  expect(worst).toBeLessThan(4 * 2 ** -23);
});
