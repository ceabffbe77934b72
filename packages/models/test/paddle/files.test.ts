import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { inspectModel, loadModel, registerOp, unregisterOp } from '@isotensor/models';
import fc from 'fast-check';
import { counting, uneven } from './op-case';
import { op, paddleFiles, storedTensor } from './paddle-files';

const x = uneven(1, 2, 4, 4);
const parameters = { w: uneven(2, 2, 3, 3), b: tf.tensor([1, -1]) };

/** Two convolutions with one filter, a bias as Paddle 2.5 writes it, and a gate of the kind that MobileNetV3 has. */
const network = {
  declared: { x },
  parameters,
  ops: [
    op('conv2d', { Input: 'x', Filter: 'w' }, { Output: 'first' }, { paddings: [1, 1] }),
    op('reshape2', { X: 'b' }, { Out: 'bias', XShape: 'unused' }, { shape: [1, -1, 1, 1] }),
    op('elementwise_add', { X: 'first', Y: 'bias' }, 'biased'),
    op('hard_swish', { X: 'biased' }, 'active'),
    op('pool2d', { X: 'active' }, 'gate', { ksize: [1, 1], adaptive: true, pooling_type: 'avg' }),
    op('elementwise_mul', { X: 'active', Y: 'gate' }, 'gated'),
    op('nearest_interp_v2', { X: 'gated' }, 'large', { scale: [2, 2], align_corners: false }),
    op('conv2d', { Input: 'large', Filter: 'w' }, { Output: 'y' }),
  ],
};
for (const { outputs } of network.ops) network.declared[outputs[0].arguments[0]] = tf.zeros([1, 1, 1, 1]);

const whole = paddleFiles(network);
const [program, stored] = [whole['inference.pdmodel'], whole['inference.pdiparams']];

async function outputOf(files, inputs = { x }, name = 'y') {
  const model = await loadModel(files);
  const results = await model.run(inputs, [name]).finally(() => model.dispose());
  const values = results[name].arraySync();
  tf.dispose(results);
  return values;
}

async function expectRefusal(files, ...messages) {
  const { numTensors } = tf.memory();
  const error = await loadModel(files).catch((thrown) => thrown);
  for (const message of messages) expect(error.message).toContain(message);
  expect(tf.memory().numTensors).toBe(numTensors);
}

describe('the model object', () => {
  test('tells the declared sizes, and holds inputs only to their rank and dtype', async () => {
    const model = await loadModel(whole);
    expect(model.inputs).toEqual([{ name: 'x', shape: [1, 2, 4, 4], dtype: 'float32' }]);
    expect((await model.run({ x: uneven(3, 2, 5, 6) })).y.shape).toEqual([3, 2, 8, 10]);
    await expect(model.run({ x: uneven(2, 5, 6) })).rejects.toThrow("the input 'x'");
  });

  test('has its inputs and outputs in the order of their columns', async () => {
    const ops = [op('elementwise_sub', { X: 'b', Y: 'a' }, 'y')];
    const { inputs, outputs } = await loadModel(paddleFiles({ feeds: ['b', 'a'], ops, fetches: ['y', 'a'] }));
    expect([...inputs, ...outputs].map(({ name }) => name)).toEqual(['b', 'a', 'y', 'a']);
  });

  test('transposes only on the way in and out, and holds a shared filter once', async () => {
    const model = await loadModel(whole);
    const { kernels } = await tf.profile(() => model.run({ x }));
    expect(kernels.filter(({ name }) => name === 'Transpose')).toHaveLength(2);
    expect((await inspectModel(whole)).weights.elements).toBeLessThan(2 * parameters.w.size);
  });

  test('gives and takes inner variables as NCHW', async () => {
    // Whole numbers add up to the same in any order, so it does not matter where the bias is added.
    const [image, w] = [x, parameters.w].map((values) => values.mul(4).round());
    const files = paddleFiles({ ...network, parameters: { ...parameters, w } });
    const output = (name) => outputOf(files, { x: image }, name);
    const [biased, first] = [await output('biased'), await output('first')];
    expect(biased).toEqual(tf.add(first, tf.reshape(parameters.b, [2, 1, 1])).arraySync());
    expect(await outputOf(files, { biased: tf.tensor(biased) })).toEqual(await output('y'));
  });

  test('can be differentiated through', async () => {
    const model = await loadModel(whole);
    const loss = (input) => tf.sum(model.runSync({ x: input }).y);
    const step = tf.mul(tf.cos(counting(...x.shape)), 0.01);
    const slope = tf.div(tf.sub(loss(tf.add(x, step)), loss(tf.sub(x, step))), 2);
    expect(tf.sum(tf.mul(tf.grad(loss)(x), step)).arraySync()).toBeCloseTo(slope.arraySync(), 3);
  });
});

describe('programs', () => {
  test('may overwrite a variable, and give it any name', async () => {
    const names = ['__proto__', 'y:part', 'é /#1', 'y'];
    const ops = names.flatMap((name, i) => [
      op('hard_sigmoid', { X: names[i - 1] ?? 'x' }, name, { slope: 0.25, offset: 0 }),
      op('scale', { X: name }, name, { scale: 2 }),
    ]);
    expect(await outputOf(paddleFiles({ ops }), { x: tf.tensor([2]) })).toEqual([0.125]);
  });

  test('from before version 2.5 get a vector where they declare one', async () => {
    const ops = [
      op('shape', { Input: 'x' }, 'shape'),
      op('slice', { Input: 'shape' }, 'y', { axes: [0], starts: [1], ends: [2], decrease_axis: [0] }),
    ];
    expect(await outputOf(paddleFiles({ ops, declared: { y: tf.zeros([1], 'int32') } }))).toEqual([2]);
    expect(await outputOf(paddleFiles({ ops, declared: { y: tf.zeros([], 'int32') } }))).toBe(2);
  });

  test('may be 10,000 ops deep, also in constants', async () => {
    const twice = [
      op('transpose2', { X: 'b' }, 'b', { axis: [0] }),
      op('elementwise_add', { X: 'x', Y: 'b' }, 'x'),
    ];
    const files = paddleFiles({ ops: new Array(5000).fill(twice).flat(), fetches: ['x'], parameters });
    expect(await outputOf(files, { x: tf.zeros([2]) }, 'x')).toEqual([5000, -5000]);
  });

  test.each([[2], [['Difference', 'Sum']]])("may have a user's op, with outputs %j", async (outputs) => {
    registerOp('mix', { outputs, run: ([a, b], { gain }) => [tf.sub(a, b).mul(gain), tf.add(a, b)] });
    const ops = [op('mix', { Y: 'b', X: 'x' }, { Sum: 'z', Unused: 'u', Difference: 'y' }, { gain: 3 })];
    const results = outputOf(paddleFiles({ ops, parameters }), { x: tf.tensor([5, 5]) });
    expect(await results.finally(() => unregisterOp('mix'))).toEqual([12, 18]);
  });

  test('have all that cannot run listed at once', async () => {
    const ops = [
      op('roi_align', { Input: 'x' }, { Output: 'a' }),
      op('while', { X: 'a' }, 'b', { sub_block: { type: 8 } }),
      op('relu', { X: 'b' }, 'c', { use_cudnn: true, fuse_relu: false, leak: 1 }),
      op('conv2d', { Input: 'c', Filter: 'w' }, { Output: 'd' }, { fuse_activation: 'relu' }),
      op('conv2d', { Input: 'd', Filter: 'w', ResidualData: 'x' }, { Output: 'e' }),
      op('conv2d', { Input: 'e', Filter: 'w' }, { Output: 'f' }, { groups: 2e9 }),
      op('pool2d', { X: 'f' }, 'g', { ksize: { type: 14 } }),
      op('pool2d', { X: 'g' }, 'h', { ksize: [2, 2], pooling_type: 'lp' }),
      op('max_pool2d_with_index', { X: 'h' }, { Out: 'i', Mask: 'mask' }, { ksize: [2, 2] }),
      op('beam_search', { X: 'x' }, 'unneeded'),
    ];
    const files = paddleFiles({ ops, parameters: { w: parameters.w }, fetches: ['i', 'mask'] });
    await expectRefusal(
      files,
      'the op roi_align is not supported',
      'the op while is not supported',
      'relu: the attribute leak is not supported',
      'conv2d: the attribute fuse_activation is not supported',
      'conv2d: the input ResidualData is not supported',
      'cannot have 2000000000 groups',
      'the attribute ksize must be a plain value',
      'pooling_type must be one of',
      'the output Mask is not supported',
    );
    await expect(loadModel(files)).rejects.not.toThrow('beam_search');
  });

  test.each([
    ["relu 'y' reads 'z', but no op before it writes that", { ops: [op('relu', { X: 'z' }, 'y')] }],
    ["reads 'y', but no op before", { ops: [op('relu', { X: 'y' }, 'z'), op('relu', { X: 'z' }, 'y')] }],
    ["a fetch op reads 'y'", { ops: [] }],
    ['it has no fetch op', { ops: [], fetches: [] }],
  ])('are refused with: %s', (message, broken) => expectRefusal(paddleFiles(broken), message));
});

describe('files', () => {
  test.each([
    ['any one name', { 'my net.pdmodel': program, 'my net.pdiparams': stored }],
    ['__params__', { __model__: program, __params__: stored }],
    ['params', { __model__: program, params: stored }],
    ['a file for each', { __model__: program, w: storedTensor(parameters.w), b: storedTensor(parameters.b) }],
  ])('may be laid out as %s', async (_, files) => {
    expect(await outputOf(files)).toEqual(await outputOf(whole));
  });

  const huge = Buffer.concat([
    Buffer.alloc(16),
    Buffer.from('08000000 0805 10ffffffff07'.replaceAll(' ', ''), 'hex'),
  ]);
  test.each([
    ["the parameter 'w': it ends in the middle", stored.subarray(0, -1)],
    ["the parameter 'b': it ends in the middle", Buffer.alloc(0)],
    ['4 bytes follow the last parameter', Buffer.concat([stored, Buffer.alloc(4)])],
    ['stored as [3], but declared as [2]', storedTensor(tf.zeros([3]))],
    ['stored as [2147483647]', huge],
    ['not a tensor of Paddle', Buffer.from('\x80\x04 a pickle, as in .pdparams')],
    ['Git LFS pointer', Buffer.from('version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n')],
    ['HTML page', Buffer.from('<!DOCTYPE html><html></html>')],
  ])('of parameters are refused with: %s', (message, bytes) =>
    expectRefusal(
      { ...whole, 'inference.pdiparams': bytes },
      "the parameter file 'inference.pdiparams'",
      message,
    ),
  );

  const escaping = paddleFiles({
    ops: [op('relu', { X: '../w' }, 'y')],
    parameters: { '../w': parameters.b },
  });
  test.each([
    ["the parameter file 'inference.pdiparams'", { 'inference.pdmodel': program }],
    ['damaged or cut short', { ...whole, 'inference.pdmodel': program.subarray(0, 200) }],
    ["leads out of the model's folder", { __model__: escaping['inference.pdmodel'] }],
    ['the parameters of a PaddlePaddle model', stored],
    ['PaddlePaddle 3 program', { 'config.json': '{}', 'inference.json': '{"base_code":{"magic":"pir"}}' }],
  ])('are refused with: %s', (message, files) => expectRefusal(files, message));

  test.each(Object.keys(whole))(
    'with a damaged %s run or are refused in words, and leak nothing',
    async (name) => {
      const edit = fc.tuple(fc.nat(whole[name].length - 1), fc.oneof(fc.nat(9), fc.nat(255)));
      const { numTensors } = tf.memory();
      const survives = async (edits) => {
        const bytes = new Uint8Array(whole[name]);
        for (const [at, value] of edits) bytes[at] = value;
        await outputOf({ ...whole, [name]: bytes }).catch((error) => {
          for (let cause = error; cause; cause = cause.cause) expect(cause.name).not.toBe('TypeError');
        });
        return tf.memory().numTensors === numTensors;
      };
      await fc.assert(fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 2 }), survives), {
        seed: 6,
        numRuns: 250,
      });
    },
  );
});
