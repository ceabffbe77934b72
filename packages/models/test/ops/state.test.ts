// Variables and tables.
import * as tf from '@isotensor/core';
import { opCategories } from '@isotensor/models';
import { Model } from '../../src/model';
import { importGraph } from '../../src/tensorflow/import-graph';
import { constant, define, func, int, node, placeholder, runOn, shapeAttr } from '../graph-builder';

const used = new Set();
let model;

/** Every node is a root of its own, so the one output is a constant. */
function load(nodes, { functions = [], ...rest } = {}) {
  for (const { op } of nodes) used.add(op);
  const graphDef = { node: [...nodes, constant('end', 0)], library: { function: functions } };
  return (model = new Model(
    importGraph({ graphDef, weights: new Map(), signature: { outputs: { end: {} } }, ...rest }),
  ));
}

const ask = async (name, inputs = {}) => (await runOn(model, inputs, [name]))[name];

afterEach(() => {
  model?.dispose();
  expect(tf.memory().numTensors).toBe(0);
});

const float = { dtype: 'DT_FLOAT', shape: shapeAttr([2]) };
const restored = {
  variables: new Map([['v', { shape: [2], dtype: 'float32', values: () => Float32Array.of(1, 2) }]]),
};
const operands = [
  constant('step', [10, 20]),
  constant('at', int([1])),
  constant('nine', 9),
  constant('long', [1, 2, 3]),
];

describe('variables of TensorFlow 2', () => {
  const v = node('v', 'VarHandleOp', '', { ...float, shared_name: 'shared' });

  test.each([
    ['AssignVariableOp', 'step', [10, 20], [10, 20]],
    ['AssignAddVariableOp', 'step', [11, 22], [21, 42]],
    ['AssignSubVariableOp', 'step', [-9, -18], [-19, -38]],
    ['ResourceScatterUpdate', 'at nine', [1, 9], [1, 9]],
    ['DisableCopyOnRead', '', [1, 2], [1, 2]],
  ])('%s lasts from run to run', async (op, input, once, twice) => {
    load(
      [v, ...operands, node('change', op, `v ${input}`), node('y', 'ReadVariableOp', 'v ^change')],
      restored,
    );
    expect([await ask('y'), await ask('y')]).toEqual([once, twice]);
  });

  test.each([
    ['VarIsInitializedOp', '', 1],
    ['VariableShape', '', [2]],
    ['ResourceGather', 'at', [2]],
    ['ResourceGatherNd', 'at', 2],
  ])('%s', async (op, input, y) => {
    load([v, ...operands, node('y', op, `v ${input}`)], restored);
    expect(await ask('y')).toEqual(y);
  });

  test('are one under one shared name, and a function changes them before its caller reads', async () => {
    const nodes = [{ ...v, name: 'own' }, node('add', 'AssignAddVariableOp', 'own:resource:0 by')];
    load(
      [
        v,
        ...operands,
        node('c', 'StatefulPartitionedCall', 'step', { f: func('bump') }),
        node('y', 'ReadVariableOp', 'v ^c'),
      ],
      {
        ...restored,
        functions: [define('bump', 'by', nodes, '', ['add'])],
        initializers: ['c'],
      },
    );
    expect(await ask('y')).toEqual([21, 42]);
  });

  test('say what is wrong', async () => {
    load([
      v,
      ...operands,
      node('y', 'ReadVariableOp', 'v'),
      node('ints', 'AssignVariableOp', 'v at'),
      node('set', 'AssignVariableOp', 'v step'),
      node('resize', 'AssignVariableOp', 'v long ^set', { validate_shape: true }),
      node('misread', 'ReadVariableOp', 'step'),
    ]);
    await expect(ask('y')).rejects.toThrow('the variable has no value');
    await expect(ask('ints')).rejects.toThrow('a variable of float32 cannot hold int32');
    await expect(ask('resize')).rejects.toThrow('the variable has shape [2], but the value has [3]');
    await expect(ask('misread')).rejects.toThrow('expected the handle of a variable');
    await expect(ask('v')).rejects.toThrow('only tensors can be asked for');
  });
});

describe.each(['Variable', 'VariableV2'])('%s', (kind) => {
  const v = node('v', kind, '', float);

  test.each([
    ['Assign', 'step', [10, 20]],
    ['AssignAdd', 'step', [11, 22]],
    ['AssignSub', 'step', [-9, -18]],
    ['ScatterUpdate', 'at nine', [1, 9]],
  ])('is read anew after %s', async (op, input, y) => {
    load(
      [
        v,
        ...operands,
        node('change', op, `v ${input}`),
        node('before', 'Identity', 'v'),
        node('y', 'Identity', 'v ^change'),
      ],
      restored,
    );
    expect(await runOn(model, {}, ['before', 'y', 'change'])).toEqual({ before: [1, 2], y, change: y });
  });

  test('gets its first value from a chain of assignments, and can be fed', async () => {
    load([
      v,
      ...operands,
      node('set', 'Assign', 'v step'),
      node('add', 'AssignAdd', 'set step'),
      node('ready', 'IsVariableInitialized', 'v'),
      node('y', 'Neg', 'v'),
    ]);
    expect([await ask('ready'), await ask('add'), await ask('ready')]).toEqual([0, [20, 40], 1]);
    expect([await ask('y', { v: 5 }), await ask('y')]).toEqual([-5, [-20, -40]]);
  });
});

describe('tables', () => {
  const types = { key_dtype: 'DT_STRING', value_dtype: 'DT_INT64' };
  const entries = [
    constant('keys', ['né', 'b']),
    constant('values', int([4, 5])),
    constant('none', int(-1)),
    placeholder('q', 'string'),
  ];
  const q = [['b', 'c', 'né']];

  test.each([
    ['', 'InitializeTable'],
    ['V2', 'InitializeTable'],
    ['', 'LookupTableImport'],
    ['V2', 'LookupTableImport'],
  ])('HashTable%s is filled at load by %s', async (version, filler) => {
    load([
      ...entries,
      node('t', `HashTable${version}`, '', types),
      node('fill', filler + version, 't keys values'),
      node('y', `LookupTableFind${version}`, 't q none'),
      node('size', `LookupTableSize${version}`, 't'),
      node('insert', 'LookupTableInsertV2', 't keys values'),
    ]);
    expect(await runOn(model, { q }, ['y', 'size'])).toEqual({ y: [[5, -1, 4]], size: 2 });
    await expect(ask('insert')).rejects.toThrow('this kind of table cannot be changed');
    await expect(ask('y', { q, none: 1.5 })).rejects.toThrow(
      "the table's values are int32, but these are float32",
    );
  });

  test.each(['', 'V2'])('MutableHashTable%s changes', async (version) => {
    load([
      ...entries,
      node('t', `MutableHashTable${version}`, '', types),
      node('insert', `LookupTableInsert${version}`, 't keys values'),
      node('remove', 'LookupTableRemoveV2', 't q ^insert'),
      node('all', `LookupTableExport${version}`, 't ^remove'),
    ]);
    expect(await runOn(model, { q: 'b' }, ['all', 'all:1'])).toEqual({ all: ['né'], 'all:1': [4] });
  });

  test.each(['', 'V2'])('MutableHashTableOfTensors%s has rows for values', async (version) => {
    load([
      ...entries,
      constant('rows', [
        [1, 2],
        [3, 4],
      ]),
      node('t', `MutableHashTableOfTensors${version}`, '', {
        key_dtype: 'DT_INT32',
        value_dtype: 'DT_FLOAT',
        value_shape: shapeAttr([2]),
      }),
      node('insert', 'LookupTableInsertV2', 't values rows'),
      constant('asked', int([5, 6])),
      node('y', 'LookupTableFindV2', 't asked rows ^insert'),
    ]);
    expect(
      await ask('y', {
        rows: [
          [1, 2],
          [3, 4],
        ],
        values: int([4, 5]),
        asked: int([4, 6]),
      }),
    ).toEqual([
      [1, 2],
      [3, 4],
    ]);
    expect(await ask('y', { asked: int([5, 4]) })).toEqual([
      [3, 4],
      [1, 2],
    ]);
  });

  const fromFile = (text, attrs, version = 'V2') =>
    load(
      [
        ...entries,
        constant('file', 'words.txt'),
        node('t', 'HashTableV2', '', types),
        node('fill', `InitializeTableFromTextFile${version}`, 't file', attrs),
        node('y', 'LookupTableFindV2', 't q none'),
      ],
      { assets: new Map(text === undefined ? [] : [['words.txt', new TextEncoder().encode(text)]]) },
    );
  const numbered = { key_index: -2, value_index: -1 };
  const columns = { key_index: 1, value_index: 0, delimiter: ',' };

  test.each([
    ['né\nb\n', numbered, '', [1, -1, 0]],
    ['\ufeffné\r\nb\r\nc', { ...numbered, vocab_size: 2, offset: 10 }, 'V2', [11, -1, 10]],
    ['7,c\n-8,b,more', columns, 'V2', [-8, 7, -1]],
  ])('are filled from the asset %j', async (text, attrs, version, y) => {
    fromFile(text, attrs, version);
    expect(await ask('y', { q })).toEqual([y]);
  });

  test.each([
    [undefined, numbered, "the file 'words.txt' is not among the model's assets"],
    ['a\n\nb', numbered, "the asset 'words.txt': line 2 is empty"],
    ['a', { ...numbered, vocab_size: 2 }, 'it has 1 lines, but vocab_size is 2'],
    ['a\na', numbered, "the key 'a' has two different values"],
    ['7', columns, 'line 1 has no column 1'],
    ['seven,a', columns, "'seven' is not a number of type int32"],
    ['5000000000,a', columns, 'beyond int32'],
  ])('refuse the asset %j', (text, attrs, message) => {
    expect(() => fromFile(text, attrs)).toThrow(message);
  });

  test('may hold a value beyond int32, as long as nobody looks it up', async () => {
    const tensor = {
      dtype: 'DT_INT64',
      tensorShape: shapeAttr([2]).shape,
      int64Val: ['-9223372036854775808', '5'],
    };
    load([
      ...entries,
      node('wide', 'Const', '', { value: { tensor } }),
      node('t', 'HashTableV2', '', types),
      node('fill', 'LookupTableImportV2', 't keys wide'),
      node('y', 'LookupTableFindV2', 't q none'),
    ]);
    expect(await ask('y', { q: 'b' })).toBe(5);
    await expect(ask('y', { q })).rejects.toThrow('beyond int32');
  });

  test('that nothing has filled say so', async () => {
    load([...entries, node('t', 'HashTableV2', '', types), node('y', 'LookupTableFindV2', 't q none')]);
    await expect(ask('y', { q })).rejects.toThrow('nothing has initialised it');
  });
});

test('every row of variables and tables is run here', () => {
  const rows = [...opCategories.variables, ...opCategories.hashTable];
  expect(rows.map((row) => row.tfOpName).filter((op) => !used.has(op))).toEqual([]);
});
