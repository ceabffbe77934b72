// How tables get their content: the two forms of a model.json's modelInitializer, and a frozen graph's own nodes.
import * as tf from '@isotensor/core';
import { loadModel } from '@isotensor/models';
import { constant, int, loadNodes, node, placeholder, runOn } from './graph-builder';
import { binary } from './model-files';

const table = (name) => node(name, 'HashTableV2', '', { key_dtype: 'DT_STRING', value_dtype: 'DT_INT32' });
// Both graphs have a node 'value', with different meanings.
const lookup = (handle) => [
  placeholder('x', 'string'),
  constant('value', int(-1)),
  node('y', 'LookupTableFindV2', `${handle} x value`),
];
const fill = [
  table('table'),
  constant('key', ['a', 'b']),
  node('numbers', 'Const'),
  node('value', 'Identity', 'numbers'),
  node('fill', 'LookupTableImportV2', 'table key value'),
];
const weightsManifest = [{ paths: ['w'], weights: [{ name: 'numbers', shape: [2], dtype: 'int32' }] }];

async function expectToLookUp(nodes, rest) {
  const model = await loadNodes(nodes, { weightsManifest, ...rest }, { w: Int32Array.of(5, 6) });
  expect([model.inputs, model.outputs].map((ports) => ports.map(({ name }) => name))).toEqual([['x'], ['y']]);
  for (let run = 0; run < 2; run++)
    expect(await runOn(model, { x: ['b', 'c', 'a'] })).toEqual({ y: [6, -1, 5] });
  model.dispose();
  expect(tf.memory().numTensors).toBe(0);
}

test('a table has the same name in both graphs', () =>
  expectToLookUp([table('table'), ...lookup('table')], { modelInitializer: { node: fill } }));

describe('a table is an input with a resourceId', () => {
  const nodes = [node('unknown', 'Placeholder', '', { dtype: 'DT_RESOURCE' }), ...lookup('unknown')];
  const rest = (resourceId) => ({
    modelInitializer: { node: [...fill, node('out', 'Identity', 'table ^fill')] },
    initializerSignature: { outputs: { 'out:0': { name: 'out:0', resourceId } } },
    signature: {
      inputs: { x: { name: 'x:0' }, 'unknown:0': { name: 'unknown:0', resourceId: 7 } },
      outputs: { y: { name: 'y:0' } },
    },
  });

  test('which the initializer makes', () => expectToLookUp(nodes, rest(7)));

  test('which must be there', () =>
    expect(loadNodes(nodes, rest(8))).rejects.toThrow(
      "modelInitializer does not make the resource 'unknown:0'",
    ));
});

test('a frozen graph fills its tables by init_all_tables', async () => {
  const own = [
    ...fill.slice(0, 2),
    constant('numbers', int([5, 6])),
    node('fill', 'InitializeTableV2', 'table key numbers'),
  ];
  const graph = { node: [...own, node('init_all_tables', 'NoOp', '^fill'), ...lookup('table')] };
  const model = await loadModel(binary('GraphDef', graph));
  expect(await runOn(model, { x: ['b', 'c'] })).toEqual({ y: [6, -1] });
  model.dispose();
});
