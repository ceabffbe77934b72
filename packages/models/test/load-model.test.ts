// What is particular to a model.json and its shards.
import { readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import * as tf from '@isotensor/core';
import { loadModel } from '@isotensor/models';
import { modelJson, node, placeholder, runOn } from './graph-builder';
import { PAGE, POINTER, temporaryRoot, writeFolder } from './model-files';

const nodes = [placeholder('x'), node('w', 'Const'), node('y', 'Mul', 'x w')];
const SHARD = 'w #1.bin';
const shard = Buffer.from(Float32Array.of(2, 3).buffer);
const manifest = (paths = [SHARD], entry = {}) => ({
  weightsManifest: [{ paths, weights: [{ name: 'w', shape: [2], dtype: 'float32', ...entry }] }],
});
const json = (rest = {}, graph = nodes) =>
  JSON.stringify(modelJson(graph, { ...manifest(), ...rest }), null, 1);

const root = temporaryRoot();

/** A folder with a working model, but for the given files. */
const folderWith = (files = {}) => writeFolder(root, { 'model.json': json(), [SHARD]: shard, ...files });

async function expectToWork(source, options?) {
  const model = await loadModel(source, options);
  expect(await runOn(model, { x: 10 })).toEqual({ y: [20, 30] });
  model.dispose();
}

afterEach(() => expect(tf.memory().numTensors).toBe(0));
afterAll(() => rmSync(root, { recursive: true }));

test('loads from a file, a folder and a file: URL, with odd characters in the path', async () => {
  const folder = folderWith();
  const file = path.join(folder, 'model.json');
  const relative = path.relative('.', file);
  for (const source of [
    file,
    folder,
    relative,
    `file://${relative}`,
    pathToFileURL(file),
    pathToFileURL(folder).href,
  ]) {
    await expectToWork(source);
  }
});

test.each([
  ['a byte order mark and CRLF', { 'model.json': `\ufeff${json().replaceAll('\n', '\r\n')}` }],
  ['UTF-16', { 'model.json': Buffer.from(`\ufeff${json()}`, 'utf16le') }],
  ['another name for its one JSON file', { 'model.json': null, 'net.json': json() }],
  ['shards in a folder', { 'model.json': json(manifest(['./parts\\w'])), 'parts/w': shard }],
])('loads a model with %s', (_, files) => expectToWork(folderWith(files)));

const main = (content) => ({ 'model.json': content });
const three = (sizes) => ({
  ...main(json(manifest(['a', 'b', 'c']))),
  ...Object.fromEntries(sizes.map((size, i) => ['abc'[i], Buffer.alloc(size)])),
});

test.each([
  ['a missing shard', { [SHARD]: null }, `the weight file '${SHARD}': there is no such file`],
  [
    'a short shard',
    { [SHARD]: shard.subarray(1) },
    `'${SHARD}' is too short: the weight 'w' of shape [2] ends at byte 8, but there are 7`,
  ],
  ['a short shard among others', three([3, 1, 2]), "the weight file 'b' is too short"],
  ["another model's shard", { [SHARD]: Buffer.alloc(64) }, `'${SHARD}' is too long for this model`],
  ['a shard that is a Git LFS pointer', { [SHARD]: POINTER }, `'${SHARD}': it is a Git LFS pointer`],
  ['a shard that is a web page', { [SHARD]: PAGE }, `'${SHARD}': it is an HTML page`],
  ['a shard that is a folder', { [SHARD]: null, [`${SHARD}/w`]: shard }, 'it is not a regular file'],
  ['a shard that is listed twice', main(json(manifest([SHARD, `./${SHARD}`]))), 'it is listed twice'],
  ...[
    '../w.bin',
    'a/../../w.bin',
    '..\\w.bin',
    path.join(root, 'w.bin'),
    'C:w.bin',
    pathToFileURL(path.join(root, 'w.bin')).href,
  ].map((outside) => [
    'a shard outside the folder',
    main(json(manifest([outside]))),
    `'${outside}': its path leads out of the model's folder`,
  ]),
  ['half a file', main(json().slice(0, 90)), 'the JSON is damaged or cut short'],
  ['a binary file', main(shard), 'it is not the model.json'],
  ['other JSON', main('{"name": "app"}'), 'it is not a TensorFlow.js graph model'],
  ['a layers model', main('{"modelTopology": {"model_config": {}}}'), 'it is a layers model'],
  [
    'a cycle',
    main(json({}, [node('z', 'Neg', 'a'), node('a', 'Neg', 'b'), node('b', 'Neg', 'a')])),
    "a cycle: node 'a'",
  ],
  [
    'a dangling input',
    main(json({}, nodes.slice(1))),
    "node 'y' has the input 'x', but no node is called so",
  ],
  [
    'an output that a node does not have',
    main(json({}, [...nodes, node('z', 'Neg', 'y:1')])),
    "'y:1' (read by node 'z')",
  ],
  ['one name for two nodes', main(json({}, [...nodes, nodes[0]])), "two nodes are called 'x'"],
  ['a node that is none', main(json({}, [null])), 'node number 0 needs a name and an op'],
  [
    'a signature that leads nowhere',
    main(json({ signature: { outputs: { z: { name: 'z:0' } } } })),
    "name 'z', but no node",
  ],
  [
    'a constant without a weight',
    main(json({ weightsManifest: [] })),
    "the constant 'w': its value is neither",
  ],
  [
    'an absurd shape',
    main(json(manifest([SHARD], { shape: [1e9, 1e9] }))),
    "the weight 'w': no tensor can have the shape",
  ],
  ['a shape that the bytes cannot back', main(json(manifest([SHARD], { shape: [2e9] }))), 'is too short'],
  [
    'strings that the bytes cannot back',
    main(json(manifest([SHARD], { shape: [2e9], dtype: 'string' }))),
    'is too short',
  ],
  [
    'an unknown quantisation',
    main(json(manifest([SHARD], { quantization: { dtype: 'int4' } }))),
    'quantised to int4',
  ],
  [
    'absurdly many outputs',
    main(json({}, [nodes[0], node('y', 'Unpack', 'x', { num: 1e9 })])),
    'would have 1000000000',
  ],
])('refuses %s, naming the file and the cause', async (_, files, cause) => {
  const folder = folderWith(files);
  const loading = loadModel(folder);
  await expect(loading).rejects.toThrow(`loadModel: ${path.join(folder, 'model.json')}: `);
  await expect(loading).rejects.toThrow(cause);
});

test('refuses a source that leads to no model', async () => {
  await expect(loadModel(path.join(root, 'absent'))).rejects.toThrow(/absent: there is no such file/);
  await expect(loadModel(folderWith(main(null)))).rejects.toThrow('the folder has no model.json');
  await expect(loadModel('indexeddb://model')).rejects.toThrow('a path or a file:, http: or https: URL');
  await expect(loadModel(undefined)).rejects.toThrow('expected the path or URL of a model');
  await expect(loadModel(folderWith(), { signature: 'train' })).rejects.toThrow("no signature 'train'");
});

describe('over HTTP', () => {
  const server = createServer((request, response) => {
    const { pathname, search } = new URL(request.url, 'http://127.0.0.1');
    if (search === '?stall') return;
    try {
      if (search !== '?token=7') response.writeHead(403).end();
      else response.end(readFileSync(path.join(root, decodeURIComponent(pathname))));
    } catch {
      response.writeHead(404).end(PAGE);
    }
  });
  const urlOf = (folder, rest) =>
    `http://127.0.0.1:${server.address().port}/${encodeURIComponent(path.basename(folder))}/${rest}`;
  beforeAll(() => new Promise((resolve) => server.listen(0, '127.0.0.1', resolve)));
  afterAll(() => {
    server.closeAllConnections();
    server.close();
  });

  test('loads a file or a folder, and sends the query for the shards too', async () => {
    await expectToWork(urlOf(folderWith(), 'model.json?token=7'));
    await expectToWork(new URL(urlOf(folderWith(), '?token=7')));
  });

  test("tells the server's answer, and not the query", async () => {
    await expect(loadModel(urlOf(folderWith(), '?token=8'))).rejects.toThrow(
      '/model.json: the server answered HTTP 403',
    );
    const loading = loadModel(urlOf(folderWith({ [SHARD]: null }), '?token=7'));
    await expect(loading).rejects.toThrow(`'${SHARD}': the server answered HTTP 404 Not Found`);
  });

  test('can be cancelled', async () => {
    const loading = loadModel(urlOf(folderWith(), '?stall'), { signal: AbortSignal.timeout(20) });
    await expect(loading).rejects.toMatchObject({ name: 'TimeoutError' });
  });
});
