import * as tf from '@isotensor/core';
import { opCategories } from '@isotensor/models';
import { constant, evaluate, int, loadNodes, node, placeholder, runOn, shapeAttr } from '../graph-builder';
import { FUNCTIONAL_OPS } from './op-cases';

afterEach(() => expect(tf.memory().numTensors).toBe(0));

/** The nodes of one variable of a loop: the condition reads NAME, the body NAME/in, and what follows NAME/out. */
function loopVariable(frame, name, first, next) {
  return [
    node(`${name}/enter`, 'Enter', first, { frame_name: frame, is_constant: false, parallel_iterations: 10 }),
    node(name, 'Merge', `${name}/enter ${name}/next`),
    node(`${name}/switch`, 'Switch', `${name} ${frame}`),
    node(`${name}/in`, 'Identity', `${name}/switch:1`),
    node(`${name}/next`, 'NextIteration', next),
    node(`${name}/out`, 'Exit', `${name}/switch`),
  ];
}

const entering = (frame, name, input) => node(name, 'Enter', input, { frame_name: frame, is_constant: true });

/** A loop that counts NAME from `first` up to `limit`. */
function counting(frame, name, first, limit) {
  return [
    ...loopVariable(frame, name, first, `${name}/more`),
    entering(frame, `${name}/limit`, limit),
    node(`${name}/less`, 'Less', `${name} ${name}/limit`),
    node(frame, 'LoopCond', `${name}/less`),
    constant(`${name}/one`, int(1), `^${name}/in`),
    node(`${name}/more`, 'Add', `${name}/in ${name}/one`),
  ];
}

test('only the branch that is taken runs, though a constant be all that ties a node to it', async () => {
  const model = await loadNodes([
    placeholder('x'),
    placeholder('flag', 'bool'),
    node('switch', 'Switch', 'x flag'),
    node('otherwise', 'Identity', 'switch'),
    constant('pair', int([2]), '^otherwise'),
    node('paired', 'Reshape', 'x pair'),
    node('negated', 'Neg', 'switch:1'),
    node('y', 'Merge', 'paired negated'),
  ]);
  expect(await runOn(model, { x: 3, flag: true }, ['y', 'y:1'])).toEqual({ y: -3, 'y:1': 1 });
  expect(await runOn(model, { x: [[3, 4]], flag: false }, ['y', 'y:1'])).toEqual({ y: [3, 4], 'y:1': 0 });
  await expect(runOn(model, { x: 3, flag: true }, ['paired'])).rejects.toThrow('a branch that was not taken');
  model.dispose();
});

test.each([
  [0, 0],
  [5, 10],
  [40, 780],
])('loops nest: counting to i for each i below %i takes %i steps', async (n, steps) => {
  const nodes = [
    placeholder('n', 'int32'),
    constant('zero', int(0)),
    ...counting('outer', 'i', 'zero', 'n'),
    ...loopVariable('outer', 'total', 'zero', 'sum'),
    constant('start', int(0), '^i/in'),
    ...counting('inner', 'j', 'start', 'i/in'),
    node('sum', 'Add', 'total/in j/out'),
  ];
  expect(await evaluate(nodes.reverse(), { n: int(n) }, ['total/out'])).toEqual({ 'total/out': steps });
});

const mapping = [
  placeholder('x'),
  placeholder('n', 'int32'),
  constant('zero', int(0)),
  ...counting('map', 'i', 'zero', 'n'),
  node('array', 'TensorArrayV3', 'n', { dtype: 'DT_FLOAT', element_shape: shapeAttr([]) }),
  ...loopVariable('map', 'flow', 'array:1', 'write'),
  entering('map', 'handle', 'array'),
  entering('map', 'xs', 'x'),
  node('item', 'Gather', 'xs i/in'),
  constant('naught', 0, '^i/in'),
  node('isNegative', 'Less', 'item naught'),
  node('sign', 'Switch', 'item isNegative'),
  node('squared', 'Square', 'sign:1'),
  node('either', 'Merge', 'sign squared'),
  node('write', 'TensorArrayWriteV3', 'handle i/in either flow/in'),
  node('size', 'TensorArraySizeV3', 'array flow/out'),
  constant('one', int(1)),
  node('all', 'Range', 'zero size one'),
  node('y', 'TensorArrayGatherV3', 'array all flow/out'),
];

test('a loop with a branch in it fills a tensor array, and leaks nothing when it fails', async () => {
  const model = await loadNodes(mapping);
  expect(await runOn(model, { x: [2, -3, 4], n: int(3) }, ['y'])).toEqual({ y: [2, 9, 4] });
  expect(await runOn(model, { x: [2], n: int(0) }, ['y'])).toEqual({ y: [] });
  await expect(runOn(model, { x: [2], n: int(2) }, ['y'])).rejects.toThrow(/node 'map': node 'item': /);
  await expect(runOn(model, { x: [2], n: int(1) }, ['array'])).rejects.toThrow(
    "'array' is a list of tensors",
  );
  await expect(runOn(model, { x: [2], n: int(1) }, ['item'])).rejects.toThrow("'item' lies inside a loop");
  model.dispose();
});

const float = { element_dtype: 'DT_FLOAT' };
const LISTS = [
  ...Object.entries({
    m: [
      [1, 2],
      [3, 4],
    ],
    row: [5, 6],
    any: int(-1),
    pair: int([2]),
    swap: int([1, 0]),
    ones: int([1, 1]),
    zero: int(0),
    three: int(3),
  }).map(([name, value]) => constant(name, value)),
  node('list', 'TensorListFromTensor', 'm pair'),
  node('empty', 'EmptyTensorList', 'any any', float),
  node('pushed', 'TensorListPushBack', 'empty row'),
  node('reserved', 'TensorListReserve', 'pair three', float),
  node('set', 'TensorListSetItem', 'reserved zero row'),
  node('scattered', 'TensorListScatter', 'm swap any'),
  node('padded', 'TensorListScatterV2', 'm swap any three'),
  node('split', 'TensorListSplit', 'm any ones'),
  node('overlaid', 'TensorListScatterIntoExistingList', 'set m swap'),
  node('popped', 'TensorListPopBack', 'list any'),
  node('longer', 'TensorListResize', 'list three'),
  node('array', 'TensorArrayV3', 'zero', { dtype: 'DT_FLOAT', dynamic_size: true }),
  node('filled', 'TensorArrayScatterV3', 'array swap m array:1'),
  node('cut', 'TensorArraySplitV3', 'array m ones array:1'),
];
const READS = [
  ['TensorListStack', 'pushed any', [[5, 6]]],
  [
    'TensorListStack',
    'set any',
    [
      [5, 6],
      [0, 0],
      [0, 0],
    ],
  ],
  [
    'TensorListStack',
    'padded any',
    [
      [3, 4],
      [1, 2],
      [0, 0],
    ],
  ],
  ['TensorListStack', 'popped any', [[1, 2]]],
  ['Identity', 'popped:1', [3, 4]],
  ['TensorListGetItem', 'scattered zero any', [3, 4]],
  [
    'TensorListGather',
    'list swap any',
    [
      [3, 4],
      [1, 2],
    ],
  ],
  ['TensorListLength', 'longer', 3],
  ['TensorListConcat', 'list', [1, 2, 3, 4]],
  [
    'TensorListConcatV2',
    'split any zero',
    [
      [1, 2],
      [3, 4],
    ],
  ],
  ['TensorArrayReadV3', 'array zero filled', [3, 4]],
  [
    'TensorArrayConcatV3',
    'array cut',
    [
      [1, 2],
      [3, 4],
    ],
  ],
  ['TensorArrayCloseV3', 'array', 0],
  ['TensorListElementShape', 'list', [2]],
  ['TensorListElementShape', 'empty', -1],
  ['TensorListGetItem', 'overlaid zero any', [3, 4]],
];

test.each(READS)('%s of %s', async (op, input, expected) => {
  expect(await evaluate([...LISTS, node('y', op, input)], {}, ['y'])).toEqual({ y: expected });
});

test.each([
  ['TensorListGetItem', 'list three any', 'index 3 is outside a list of 2 tensors'],
  ['TensorListStack', 'empty any', "the shape of the list's elements is not known"],
  ['TensorListPushBack', 'list m', 'a list of shape [2] cannot hold shape [2,2]'],
  ['TensorArraySizeV3', 'list m', 'expected the handle of a tensor array'],
  ['TensorListLength', 'm', 'expected a list of tensors'],
])('%s of %s is refused', async (op, input, message) => {
  await expect(evaluate([...LISTS, node('y', op, input)], {}, ['y'])).rejects.toThrow(message);
});

test('every row of lists, and of the control flow of TensorFlow 1, is run here', () => {
  const tested = new Set([...[...mapping, ...LISTS].map(({ op }) => op), ...READS.map(([op]) => op)]);
  const rows = [...opCategories.control, ...opCategories.lists];
  expect(rows.map((row) => row.tfOpName).filter((op) => !tested.has(op))).toEqual(FUNCTIONAL_OPS);
});
