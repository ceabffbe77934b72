import * as tf from '@isotensor/core';
import { constant, evaluate, int, loadNodes, node, placeholder, runOn, shapeAttr } from './graph-builder';

const nodes = [
  placeholder('input', 'float32', [-1, 2]),
  constant('scale', 10),
  constant('axis', int(1)),
  node('scaled', 'Mul', 'input scale'),
  node('halves', 'Split', 'axis scaled', { num_split: 2 }),
  node('sum', 'AddV2', 'halves halves:1'),
  node('negated', 'Neg', 'sum'),
];
const input = [[1, 2]];

afterEach(() => expect(tf.memory().numTensors).toBe(0));

describe('a loaded model', () => {
  let model;
  beforeEach(async () => (model = await loadNodes(nodes)));
  afterEach(() => model.dispose());

  test('tells its inputs and outputs', () => {
    expect(model.inputs).toEqual([{ name: 'input', shape: [-1, 2], dtype: 'float32' }]);
    expect(model.outputs).toEqual([{ name: 'negated', shape: undefined, dtype: undefined }]);
  });

  test('gives all outputs, or a record keyed as asked', async () => {
    expect(await runOn(model, { input })).toEqual({ negated: [[-30]] });
    expect(
      await runOn(model, { 'input:0': input }, ['halves:1', 'sum:0', 'sum', 'sum', 'scale', 'input']),
    ).toEqual({
      'halves:1': [[20]],
      'sum:0': [[30]],
      sum: [[30]],
      scale: 10,
      input,
    });
  });

  test('takes any batch size, and inner nodes', async () => {
    expect(
      await runOn(model, {
        input: [
          [1, 2],
          [3, 4],
        ],
      }),
    ).toEqual({ negated: [[-30], [-70]] });
    expect(await runOn(model, { sum: 4 })).toEqual({ negated: -4 });
    expect(await runOn(model, { input, 'halves:1': 1, scale: 2 })).toEqual({ negated: [[-3]] });
  });

  test.each([
    [{ input: int(input) }, undefined, "the input 'input' must be float32, but is int32"],
    [{ input: [[1, 2, 3]] }, undefined, "the input 'input' must have shape [-1,2], but has [1,3]"],
    [{ image: input }, undefined, "nothing called 'image'. Its inputs are 'input'."],
    [{}, undefined, "No value is fed or computed for 'input:0' (read by node 'scaled')"],
    [{ input, 'input:0': input }, undefined, 'also fed under another name'],
    [{ input, axis: int(0) }, undefined, "'axis' cannot be fed"],
    [{ input }, ['toString'], "nothing called 'toString'. Its outputs are 'negated'."],
    [{ input }, ['halves:2'], "'halves:2' (fetched)"],
    [{ input }, 'sum', 'outputs must be an array of names'],
    [
      { halves: [1, 2], 'halves:1': [1, 2, 3] },
      undefined,
      "node 'sum': Add: shapes [2] and [3] do not broadcast",
    ],
  ])('refuses the inputs %j for %j', async (inputs, outputs, message) => {
    await expect(runOn(model, inputs, outputs)).rejects.toThrow(message);
  });

  test('refuses what is not a record of live tensors', async () => {
    const gone = tf.tensor(input);
    gone.dispose();
    await expect(model.run(gone)).rejects.toThrow("an object with a tensor for each input ('input')");
    await expect(model.run({ input })).rejects.toThrow("'input' must be a tensor");
    await expect(model.run({ input: gone })).rejects.toThrow("'input' is disposed");
  });

  test('keeps overlapping runs apart, and lets them end after dispose', async () => {
    const runs = [1, 2, 3].map((value) => runOn(model, { input: [[value, 0]] }));
    model.dispose();
    expect(await Promise.all(runs)).toEqual([-10, -20, -30].map((value) => ({ negated: [[value]] })));
    await expect(runOn(model, { input })).rejects.toThrow('the model is disposed');
  });

  test('leaves memory flat over 10,000 runs', async () => {
    await runOn(model, { input });
    const before = tf.memory();
    for (let i = 0; i < 10_000; i++) await runOn(model, { input });
    expect(tf.memory()).toEqual(before);
  });
});

const info = (name, sizes) => ({ name, dtype: 'DT_FLOAT', tensorShape: shapeAttr(sizes).shape });
const signature = {
  inputs: { pixels: info('input:0', [-1, 2]) },
  outputs: { 'sum:0': info('sum:0', [-1, 1]), right: info('halves:1', [-1, 1]) },
};

test.each([{ signature }, { userDefinedMetadata: { signature } }])(
  'a signature names inputs and outputs (%#)',
  async (rest) => {
    const model = await loadNodes([...nodes, node('unneeded', 'SaveV2', 'scale')], rest);
    expect(model.inputs).toEqual([{ name: 'pixels', shape: [-1, 2], dtype: 'float32' }]);
    expect(model.outputs.map(({ name, shape }) => [name, shape])).toEqual([
      ['sum', [-1, 1]],
      ['right', [-1, 1]],
    ]);
    expect(await runOn(model, { pixels: input })).toEqual({ sum: [[30]], right: [[20]] });
    expect(await runOn(model, { input }, ['right'])).toEqual({ right: [[20]] });
    await expect(runOn(model, {}, ['unneeded'])).rejects.toThrow('the op SaveV2 is not supported');
    model.dispose();
  },
);

test('all unsupported ops are listed at once', async () => {
  const odd = [
    placeholder('x'),
    node('a', 'Foo', 'x'),
    node('b', 'Foo', 'a:3'),
    node('c', 'Bar', 'b'),
    node('d', 'Neg', 'c c'),
  ];
  const { message } = await loadNodes(odd).catch((error) => error);
  expect(message.split('\n  ').slice(1)).toEqual([
    "node 'a' and 1 more: the op Foo is not supported",
    "node 'c': the op Bar is not supported",
    "node 'd': Neg: expected 1 inputs, but found 2",
  ]);
});

test('nodes may come in any order, under any name', async () => {
  const odd = [
    node('constructor', 'Sub', '__proto__ a:1'),
    node('a:1', 'Neg', '__proto__:0'),
    placeholder('__proto__'),
  ];
  const results = await evaluate(odd, { ['__proto__']: 2 }, ['constructor', '__proto__']);
  expect(Object.entries(results)).toEqual([
    ['constructor', 4],
    ['__proto__', 2],
  ]);
});

test('a graph may be 20,000 nodes deep', async () => {
  const chain = Array.from({ length: 20_000 }, (_, i) => node(`n${i}`, 'Identity', `n${i + 1}`));
  expect(await evaluate([...chain, placeholder('n20000')], { n20000: 6 })).toEqual({ n0: 6 });
});
