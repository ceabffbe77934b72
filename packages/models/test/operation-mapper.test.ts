import { opCategories, OperationMapper } from '@isotensor/models';
import { loadNodes, node, placeholder } from './graph-builder';

const map = (...nodes) => OperationMapper.Instance.transformGraph({ node: nodes });
const names = (nodes) => nodes.map(({ name }) => name);
const valueOf = (op, param, attr) => map({ name: 'n', op, attr }).nodes.n.params[param].value;
const long = (low, high = 0) => ({ low, high, unsigned: false });

test('there are rows in all the categories, and no op has two', () => {
  const categories =
    'arithmetic basicMath control convolution creation dynamic evaluation logical image graph matrices ' +
    'normalization reduction sliceJoin spectral transformation';
  for (const category of categories.split(' ')) expect(opCategories[category].length).toBeGreaterThan(0);
  const ops = Object.values(opCategories).flatMap((rows) => rows.map((row) => row.tfOpName));
  expect(new Set(ops).size).toBe(ops.length);
});

test("a lone node of any known op maps, and gets its row's dlOpName", () => {
  for (const { tfOpName, dlOpName } of Object.values(opCategories).flat()) {
    expect(dlOpName).toMatch(/^[a-z]\w+$/);
    expect(map({ name: tfOpName, op: tfOpName }).nodes[tfOpName]).toMatchObject({
      name: tfOpName,
      op: dlOpName,
    });
  }
});

describe('a graph', () => {
  const graph = map(
    node('total', 'AddV2', 'left:1 left ^size'),
    node('size', 'Const'),
    placeholder('photo', 'float32', [-1, 8, 8, 3]),
    node('left', 'Split', 'size photo', { num_split: 2 }),
    node('grey', 'Const'),
    node('sheet', 'Fill', 'size grey'),
  );

  test('lists its parts in the order of the file', () => {
    expect(Object.keys(graph.nodes)).toEqual(['total', 'size', 'photo', 'left', 'grey', 'sheet']);
    expect(names(graph.inputs)).toEqual(['size', 'photo', 'grey']);
    expect(names(graph.outputs)).toEqual(['total', 'sheet']);
    expect(names(graph.weights)).toEqual(['size', 'grey']);
    expect(names(graph.placeholders)).toEqual(['photo']);
  });

  test('links its nodes', () => {
    expect(names(graph.nodes.total.inputs)).toEqual(['left', 'left', 'size']);
    expect(names(graph.nodes.size.children)).toEqual(['total', 'left', 'sheet']);
    expect(graph.nodes.left.children).toEqual([graph.nodes.total]);
  });

  test('has params from inputs and from attributes', () => {
    expect({ ...graph.nodes.sheet.params }).toEqual({ shape: { inputIndex: 0 }, value: { inputIndex: 1 } });
    expect({ ...graph.nodes.photo.params }).toEqual({
      shape: { value: [-1, 8, 8, 3] },
      dtype: { value: 'float32' },
    });
    expect(graph.nodes.left.params.numOrSizeSplits.value).toBe(2);
    const { c } = map(
      node('c', 'Conv2D', '', { strides: [1, 3, 2, 1], padding: 'SAME', use_cudnn_on_gpu: false }),
    ).nodes;
    expect([c.params.strides.value, c.params.pad.value, c.params.useCudnnOnGpu.value]).toEqual([
      [1, 3, 2, 1],
      'same',
      false,
    ]);
    expect(valueOf('FusedBatchNorm', 'epsilon', { epsilon: { f: 0.25 } })).toBe(0.25);
  });

  test('keeps nodes and params in objects with no prototype', () => {
    expect(Object.getPrototypeOf(graph.nodes)).toBeNull();
    expect(Object.getPrototypeOf(graph.nodes.left.params)).toBeNull();
    const { nodes } = map(node('__proto__', 'Const'), node('constructor', 'toString', '__proto__'));
    expect(Object.keys(nodes)).toEqual(['__proto__', 'constructor']);
    expect(names(nodes['constructor'].inputs)).toEqual(['__proto__']);
  });
});

test.each([
  ['a number', 'Split', 'numOrSizeSplits', { num_split: { i: 4 } }, 4],
  ['a decimal string', 'Pack', 'axis', { axis: { i: '-2' } }, -2],
  ['a bigint', 'Pack', 'axis', { axis: { i: 3n } }, 3],
  ['a Long', 'Pack', 'axis', { axis: { i: long(-1, -1) } }, -1],
  ['a wide Long', 'Pack', 'axis', { axis: { i: long(-1, 1) } }, 2 ** 33 - 1],
  ['bytes', 'Conv2D', 'pad', { padding: { s: new TextEncoder().encode('VALID') } }, 'valid'],
  ['base64', 'Conv2D', 'pad', { padding: { s: 'VkFMSUQ=' } }, 'valid'],
  ['a dtype by number', 'Placeholder', 'dtype', { dtype: { type: 10 } }, 'bool'],
  ['a dtype by name', 'Placeholder', 'dtype', { dtype: { type: 'DT_INT64' } }, 'int32'],
  ['camel case', 'Conv2D', 'useCudnnOnGpu', { useCudnnOnGpu: { b: false } }, false],
  ['snake case in a message', 'Placeholder', 'shape', { shape: { shape: { unknown_rank: true } } }, null],
  [
    'sizes of any kind',
    'Placeholder',
    'shape',
    { shape: { shape: { dim: [{ size: long(5) }, {}] } } },
    [5, 0],
  ],
  ["the tag 'i'", 'Split', 'numOrSizeSplits', { num_split: { f: 7, i: 5, value: 'i' } }, 5],
  ["the tag 'f'", 'FusedBatchNorm', 'epsilon', { epsilon: { f: 0, i: 5, value: 'f' } }, 0],
  [
    'an empty f beside a filled i',
    'Conv2D',
    'strides',
    { strides: { list: { f: [], i: [1, '2', 2n] } } },
    [1, 2, 2],
  ],
  ['a deprecated name', 'Squeeze', 'axis', { squeeze_dims: { list: { i: [long(0), long(3)] } } }, [0, 3]],
])('reads an attribute as %s', (_, op, param, attr, expected) => {
  expect(valueOf(op, param, attr)).toEqual(expected);
});

test('nonsense maps', () => {
  const nonsense = [
    null,
    7,
    'x',
    [],
    {},
    { s: '%' },
    { s: [1, 2] },
    { i: 'many' },
    { list: 3 },
    { shape: { dim: [null] } },
  ];
  for (const value of nonsense) {
    const attr = { strides: value, padding: value, data_format: value, shape: value, dtype: value };
    const graph = map({ name: 'a', op: 'Conv2D', attr }, { name: 'b', op: 'Placeholder', attr });
    expect(names(graph.outputs)).toEqual(['a', 'b']);
  }
});

test.each([
  [{ data_format: 'NCHW_VECT_C' }, 'the attribute data_format must be NHWC or NCHW, but is "NCHW_VECT_C"'],
  [{ strides: [2, 1, 1, 1] }, 'strides must be 1 for the batch and the channels'],
  [{ strides: [1, 1] }, 'strides must cover 4 axes'],
  [{ padding: { s: '%' } }, 'the attribute padding must be same or valid or explicit'],
  [{ padding: undefined }, 'the attribute padding is missing'],
  [{ groups: 2 }, 'the attribute groups is not supported'],
])('an attribute that cannot be honoured throws when the graph is prepared: %j', async (attrs, message) => {
  const nodes = [
    placeholder('x'),
    node('y', 'Conv2D', 'x x', { strides: [1, 1, 1, 1], padding: 'SAME', ...attrs }),
  ];
  expect(names(map(...nodes).outputs)).toEqual(['y']);
  await expect(loadNodes(nodes)).rejects.toThrow(`node 'y': Conv2D: ${message}`);
});
