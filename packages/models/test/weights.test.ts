import * as tf from '@isotensor/core';
import { evaluate, loadNodes, node, runOn, shapeAttr } from './graph-builder';

const bytesOf = (values) => Buffer.from(values.buffer);
const read = (tensor) => [tensor.dtype, [...tensor.dataSync()]];
const text = (string) =>
  Buffer.concat([bytesOf(Uint32Array.of(Buffer.byteLength(string))), Buffer.from(string)]);

afterEach(() => expect(tf.memory().numTensors).toBe(0));

const STORED = {
  flags: [{ dtype: 'bool', shape: [3] }, Buffer.of(0, 1, 2), [0, 1, 1]],
  floats: [{ dtype: 'float32', shape: [2] }, bytesOf(Float32Array.of(1.5, -2)), [1.5, -2]],
  words: [{ dtype: 'string', shape: [3] }, Buffer.concat(['né', '', 'b'].map(text)), ['né', '', 'b']],
  ints: [{ dtype: 'int32', shape: [] }, bytesOf(Int32Array.of(-(2 ** 31))), [-(2 ** 31)]],
  nothing: [{ dtype: 'float32', shape: [0, 4] }, Buffer.of(), []],
  complex: [{ dtype: 'complex64', shape: [2] }, bytesOf(Float32Array.of(1, 2, 3, 4)), [1, 2, 3, 4]],
  bytes: [
    { dtype: 'float32', shape: [3], quantization: { dtype: 'uint8', scale: 0.5, min: -1 } },
    Buffer.of(0, 3, 255),
    [-1, 0.5, 126.5],
  ],
  shorts: [
    { dtype: 'int32', shape: [2], quantization: { dtype: 'uint16', scale: 0.3, min: -9 } },
    bytesOf(Uint16Array.of(9, 60000)),
    [-6, 17991],
  ],
  halves: [
    { dtype: 'float32', shape: [6], quantization: { dtype: 'float16' } },
    bytesOf(Uint16Array.of(0x3e00, 0x8000, 0x0001, 0x7bff, 0xfc00, 0x7e00)),
    [1.5, -0, 2 ** -24, 65504, -Infinity, NaN],
  ],
};

test.each([
  ['of every kind', Object.keys(STORED)],
  ['without strings', Object.keys(STORED).filter((name) => name !== 'words')],
  ['that are aligned', ['floats', 'nothing', 'ints', 'complex']],
])('weights %s load, wherever their shards are cut', async (_, names) => {
  const all = Buffer.concat(names.map((name) => STORED[name][1]));
  const weights = names.map((name) => ({ name, ...STORED[name][0] }));
  const nodes = names.map((name) => node(name, 'Const'));
  const expected = Object.fromEntries(names.map((name) => [name, [STORED[name][0].dtype, STORED[name][2]]]));
  for (let cut = 0; cut <= all.length; cut++) {
    const ranges = [[0, cut], [cut, cut + 3], [cut + 3]];
    const [a, b, c] = ranges.map((range) => new Uint8Array(all.subarray(...range)));
    const model = await loadNodes(
      nodes,
      { weightsManifest: [{ paths: ['a', 'b', 'c'], weights }] },
      { a, b, c },
    );
    // The model must not depend on the caller's bytes any more.
    for (const shard of [a, b, c]) shard.fill(7);
    const results = await runOn(model, {}, undefined, read);
    model.dispose();
    expect(results).toEqual(expected);
  }
});

const inline = (dtype, shape, values) => [
  node('c', 'Const', '', { value: { tensor: { dtype, tensorShape: shapeAttr(shape).shape, ...values } } }),
];
const content = (values) => ({ tensor_content: bytesOf(values).toString('base64') });

test.each([
  ['DT_FLOAT', [3], { floatVal: [1, 'Infinity'] }, ['float32', [1, Infinity, Infinity]]],
  ['DT_FLOAT', [0, 4], {}, ['float32', []]],
  ['DT_INT64', [2], { int64_val: ['-3', '2000000000'] }, ['int32', [-3, 2e9]]],
  ['DT_INT64', [1], content(BigInt64Array.of(-5n)), ['int32', [-5]]],
  ['DT_DOUBLE', [], content(Float64Array.of(0.25)), ['float32', [0.25]]],
  ['DT_INT8', [2], content(Int8Array.of(-1, 7)), ['int32', [-1, 7]]],
  ['DT_HALF', [], { halfVal: [0xc000] }, ['float32', [-2]]],
  ['DT_BFLOAT16', [], { halfVal: [0x3fc0] }, ['float32', [1.5]]],
  ['DT_BOOL', [2], { boolVal: [true] }, ['bool', [1, 1]]],
  ['DT_COMPLEX64', [2], { scomplexVal: [1, 2] }, ['complex64', [1, 2, 1, 2]]],
])('a constant may hold its own %s %j', async (dtype, shape, values, expected) => {
  expect(await evaluate(inline(dtype, shape, values), {}, undefined, read)).toEqual({ c: expected });
});

test.each([
  [[2], {}, 'neither among the weights nor in the node'],
  [[1], { floatVal: [1, 2] }, 'do not fit'],
  [[2], content(Float32Array.of(1)), '4 bytes do not fit shape [2]'],
  [[2 ** 30], { floatVal: [1] }, 'the file cannot back its shape'],
  [[-1], { floatVal: [1] }, 'no tensor can have the shape [-1]'],
])('a constant of shape %j with %j is refused', async (shape, values, message) => {
  const loading = loadNodes(inline('DT_FLOAT', shape, values));
  await expect(loading).rejects.toThrow("the constant 'c': ");
  await expect(loading).rejects.toThrow(message);
});

test('an int64 constant that int32 cannot hold is refused as a result, and not clamped', () =>
  expect(loadNodes(inline('DT_INT64', [], { int64Val: ['9223372036854775807'] }))).rejects.toThrow(
    'beyond int32',
  ));
