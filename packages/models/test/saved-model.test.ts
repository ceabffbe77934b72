import * as tf from '@isotensor/core';
import { loadModel } from '@isotensor/models';
import { maskedCrc32c } from '../src/saved-model/crc32c';
import { uncompress } from '../src/saved-model/snappy';
import { readTable } from '../src/saved-model/table';
import { constant, int, node, placeholder, runOn } from './graph-builder';
import {
  binary,
  checkpoint,
  DATA,
  floats,
  INDEX,
  metaGraph,
  PAGE,
  POINTER,
  PRODUCT,
  savedModel,
  tableBlock,
  tableOf,
  varints,
  WRITERS,
  writtenByTensorFlow,
} from './model-files';

afterEach(() => expect(tf.memory().numTensors).toBe(0));

async function resultOf(files, inputs, options?) {
  const model = await loadModel(files, options);
  return runOn(model, inputs).finally(() => model.dispose());
}

const without = (files, name) => Object.fromEntries(Object.entries(files).filter(([key]) => key !== name));
const filesOf = (...graphs) => ({
  'saved_model.pb': binary('SavedModel', savedModel(...graphs)),
  ...checkpoint(),
});

describe('as TensorFlow 1 writes it', () => {
  const files = writtenByTensorFlow('partitioned');

  test('restores a variable that is saved in slices', async () => {
    expect(await resultOf(files, { ids: int([0, 64, 65, 129]) }, { signature: 'rows' })).toEqual({
      rows: [0, 64, 65, 129].map((row) => [2 * row, 2 * row + 1]),
    });
  });

  test('restores strings from a second data file, and fills a table from an asset', async () => {
    expect(await resultOf(files, { words: ['two', 'three', 'zero'] }, { signature: 'words' })).toEqual({
      ids: [2, -1, 0],
      names: ['é', '', 'x'.repeat(200)],
    });
    await expect(loadModel(without(files, 'assets/words.txt'), { signature: 'words' })).rejects.toThrow(
      "the asset 'assets/words.txt': ",
    );
  });

  test('has its graph chosen by tags, and its only signature by default', async () => {
    expect(await resultOf(files, { x: 3 }, { tags: ['train', 'gpu'] })).toEqual({ y: -3 });
    await expect(loadModel(files, { tags: ['train'] })).rejects.toThrow("'tags': [serve], [gpu,train]");
    await expect(loadModel(files)).rejects.toThrow(/no signature 'serving_default'.*: 'rows', 'words'$/);
  });
});

describe('as TensorFlow 2 writes it', () => {
  const files = writtenByTensorFlow('sharded');

  test('joins variables that are cut into several files, and restores a table', async () => {
    expect(await resultOf(files, { keys: ['b', 'c', 'a'] })).toEqual({
      matrix: [0, 10, 20].map((start) => Array.from({ length: 10 }, (_, i) => start + i)),
      half: [0.5, -2],
      count: 7,
      found: [2.5, -1, 1.5],
    });
  });

  test("has the signature's inputs and no others, and does not offer its init op", async () => {
    const model = await loadModel(files);
    expect(model.inputs).toEqual([{ name: 'keys', shape: [-1], dtype: 'string' }]);
    model.dispose();
    await expect(loadModel(files, { signature: '__saved_model_init_op' })).rejects.toThrow(
      /: 'serving_default'$/,
    );
  });
});

test('a graph without signatures needs its outputs named', async () => {
  const files = filesOf(metaGraph(PRODUCT, { signatureDef: {} }));
  await expect(loadModel(files)).rejects.toThrow("name nodes in the option 'outputs'");
  expect(await resultOf(files, { x: 2 }, { outputs: ['y'] })).toEqual({ y: [4, 6] });
});

test('a variable that no signature reads needs no checkpoint', async () => {
  const { 'saved_model.pb': bytes } = filesOf(metaGraph([placeholder('x'), node('y', 'Neg', 'x')]));
  expect(await resultOf(bytes, { x: 2 })).toEqual({ y: -2 });
});

test.each(['saved_model_main_op', 'legacy_init_op'])('runs %s after the restore', async (collection) => {
  const init = [node('twice', 'Add', 'w w'), node('init', 'Assign', 'w twice')];
  const collectionDef = { [collection]: { nodeList: { value: ['init'] } } };
  expect(await resultOf(filesOf(metaGraph([...PRODUCT, ...init], { collectionDef })), { x: 1 })).toEqual({
    y: [4, 6],
  });
});

const sound = WRITERS['saved_model.pb']();
const changed = (files) => ({ ...sound, ...files });
const flipped = (bytes, at) => bytes.map((byte, i) => (i === at ? byte ^ 1 : byte));
const block = tableBlock([['', Buffer.alloc(0)]]);

function withAsset(filename) {
  const nodes = [placeholder('x'), constant('file', 'old'), node('y', 'ReadFile', 'file')];
  return filesOf(metaGraph(nodes, { assetFileDef: [{ tensorInfo: { name: 'file:0' }, filename }] }));
}

function withEndlessRestore() {
  const call = node('save/all', 'StatefulPartitionedCall', '', { f: { func: { name: 'f' } } });
  const library = { function: [{ signature: { name: 'f' }, nodeDef: [call] }] };
  return filesOf(metaGraph([], { graphDef: { node: [call], library } }));
}

test.each([
  ['no index', without(sound, INDEX), `the checkpoint file '${INDEX}': it is not among the files`],
  ['no data file', without(sound, DATA), `the checkpoint file '${DATA}': it is not among the files`],
  ['a short index', changed({ [INDEX]: sound[INDEX].subarray(0, -1) }), `'${INDEX}': it is cut short`],
  ['a short data file', changed({ [DATA]: floats(2) }), `'${DATA}': it is too short: it has 4 bytes, not 8`],
  ['a flipped bit in the index', changed({ [INDEX]: flipped(sound[INDEX], 9) }), 'byte 0 fails its checksum'],
  ['other data', changed({ [DATA]: floats(2, 4) }), `'${DATA}': the tensor 'saved' is damaged`],
  [
    'an index that is a Git LFS pointer',
    changed({ [INDEX]: POINTER }),
    `'${INDEX}': it is a Git LFS pointer`,
  ],
  ['data that is a web page', changed({ [DATA]: PAGE }), `'${DATA}': it is an HTML page`],
  [
    "another model's index",
    changed({ [INDEX]: tableOf(block) }),
    "'saved': the model asks for it, but it is not",
  ],
  [
    'a block that is listed twice',
    changed({ [INDEX]: tableOf(block, 0, Array(2).fill(varints(0, block.length))) }),
    'its blocks overlap',
  ],
  ['an unknown compression', changed({ [INDEX]: tableOf(block, 2) }), 'unknown compression'],
  [
    'a shape beyond the bytes',
    changed(checkpoint({ shape: { dim: [{ size: 1e9 }] } })),
    '8 bytes do not fit',
  ],
  [
    'a size beyond the file',
    changed(checkpoint({ shape: { dim: [{ size: 1e9 }] }, size: 4e9 })),
    'too short',
  ],
  [
    'a shape of another model',
    changed(checkpoint({ shape: { dim: [{ size: 1 }, { size: 2 }] } })),
    "'w' is float32 [2], but the checkpoint has float32 [1,2]",
  ],
  ['a type that is not supported', changed(checkpoint({ dtype: 'DT_VARIANT' })), 'its type, variant, is not'],
  ['a data file beyond their number', changed(checkpoint({ shardId: 1 })), 'it lies in file 1 of 1'],
  ['big-endian data', changed(checkpoint({}, { numShards: 1, endianness: 1 })), 'big-endian'],
  ['an asset outside the folder', withAsset('../../secret'), "its path leads out of the model's folder"],
  ['a restore op that calls itself', withEndlessRestore(), 'the calls of its restore op do not end'],
  [
    'a restore op that is not there',
    filesOf(metaGraph(PRODUCT, { saverDef: { restoreOpName: 'gone' } })),
    "needs 'gone'",
  ],
  [
    'a sparse input',
    filesOf(metaGraph(PRODUCT, { signatureDef: { f: { inputs: { x: {} } } } })),
    "'x' is sparse or composite",
  ],
  ['no graph', filesOf(), 'the SavedModel has no graph'],
])('refuses %s, naming the file and the cause', async (_, files, cause) => {
  const loading = loadModel(files);
  await expect(loading).rejects.toThrow('loadModel: saved_model.pb: ');
  await expect(loading).rejects.toThrow(cause);
});

test('the checksum is CRC-32C', () => {
  // The check value of the catalogue of CRCs.
  const crc = 0xe3069283;
  const masked = (((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0;
  expect(maskedCrc32c(Buffer.from('123456789'))).toBe(masked);
  expect(maskedCrc32c(Buffer.from('12'), Buffer.from('3456789'))).toBe(masked);
});

describe('Snappy', () => {
  const expand = (size, ...elements) =>
    String(
      Buffer.from(uncompress(Buffer.concat([varints(size), ...elements.map((bytes) => Buffer.from(bytes))]))),
    );

  test('has short and long literals, and three kinds of copy that may overlap their result', () => {
    const long = 'abcdefghij'.repeat(30);
    const copies = [
      [0b001_001_01, 44],
      [(3 << 2) | 2, 2, 0],
      [(2 << 2) | 3, 1, 0, 0, 0],
    ];
    expect(expand(314, [61 << 2, 43, 1], long, ...copies, [1 << 2], 'yz')).toBe(`${long}abcdededeeeeyz`);
  });

  test.each([
    ['a copy from before the start', [5, [0], 'a', [1, 2]]],
    ['more than its size', [1, [4], 'ab']],
    ['less than its size', [3, [4], 'ab']],
    ['an absurd size', [2 ** 40, [0], 'a']],
  ])('refuses %s', (_, block) => expect(() => expand(...block)).toThrow('does not expand to its size'));

  test('may hold the blocks of an index, whose keys share their starts', () => {
    const plain = Buffer.concat([
      varints(0, 2, 1),
      Buffer.from('ab1'),
      varints(1, 1, 1),
      Buffer.from('c2'),
      Buffer.alloc(4),
    ]);
    const table = readTable(
      tableOf(Buffer.concat([varints(plain.length, (plain.length - 1) << 2), plain]), 1),
    );
    expect([...table].map(([key, value]) => `${key}=${Buffer.from(value)}`)).toEqual(['ab=1', 'ac=2']);
  });
});
