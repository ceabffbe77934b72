// What holds for each of TensorFlow's formats, and how a format is told.
import { rmSync, truncateSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import * as tf from '@isotensor/core';
import { loadModel } from '@isotensor/models';
import { node, placeholder, runOn, shapeAttr } from './graph-builder';
import {
  binary,
  checkpoint,
  INDEX,
  metaGraph,
  PAGE,
  POINTER,
  PRODUCT,
  temporaryRoot,
  varints,
  writeFolder,
  WRITERS,
} from './model-files';

const root = temporaryRoot();
afterEach(() => expect(tf.memory().numTensors).toBe(0));
afterAll(() => rmSync(root, { recursive: true }));

async function resultOf(source, options?, inputs = { x: 10 }) {
  const model = await loadModel(source, options);
  return runOn(model, inputs).finally(() => model.dispose());
}

const expectToWork = async (source) => expect(await resultOf(source)).toEqual({ y: [20, 30] });

describe.each(Object.entries(WRITERS))('%s', (main, write) => {
  const withMain = (change) => ({ ...write(), [main]: change(write()[main]) });

  test('loads from its file, its folder and their file: URLs', async () => {
    const folder = writeFolder(root, write());
    const file = path.join(folder, main);
    for (const source of [file, folder, pathToFileURL(file), pathToFileURL(folder).href, `file://${file}`]) {
      await expectToWork(source);
    }
  });

  test('is told by its content, whatever its name', async () => {
    const { [main]: content, ...rest } = write();
    await expectToWork(path.join(writeFolder(root, { ...rest, 'net.onnx': content }), 'net.onnx'));
  });

  test('is found in a folder among other files', async () => {
    const { [main]: content, ...rest } = write();
    const others = { 'config.json': '{"size": 3}', 'labels.pbtxt': 'item { id: 1 }', '._net.pb': content };
    await expectToWork(writeFolder(root, { ...rest, ...others, [`net${path.extname(main)}`]: content }));
  });

  test('takes nodes in any order and with any name', async () => {
    const names = ['__proto__', 'constructor', 'größe/数 😀', 'a:1', '^b', "'); process.exit(); ('", '${x}'];
    const chain = names.map((name, i) => ({ name, op: 'Identity', input: [names[i - 1] ?? 'x'] }));
    const last = { name: 'y', op: 'Mul', input: [names.at(-1), 'w'] };
    await expectToWork(write([placeholder('x'), ...chain, last].reverse()));
  });

  test('can be cut at nodes that the user names, past ops that are not supported', async () => {
    const nodes = [
      placeholder('x'),
      node('a', 'Mystery', 'x'),
      node('b', 'Mul', 'a w'),
      node('y', 'Riddle', 'b'),
    ];
    await expect(loadModel(write(nodes))).rejects.toThrow(/Mystery[^]*Riddle/);
    expect(await resultOf(write(nodes), { inputs: ['a'], outputs: ['b'] }, { a: 1 })).toEqual({ b: [2, 3] });
  });

  if (!main.endsWith('.pb')) {
    test.each([
      ['a byte order mark and CRLF', (text) => `\ufeff${String(text).replaceAll('\n', '\r\n')}`],
      ['blank lines and tabs', (text) => `\n\n${String(text).replaceAll(/^ +/gm, '\t')}\n\n`],
      ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
      ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ])('loads with %s', (_, change) => expectToWork(withMain(change)));
  }

  test.each([
    ['a Git LFS pointer', withMain(() => POINTER), 'it is a Git LFS pointer'],
    ['a web page', withMain(() => PAGE), 'it is an HTML page'],
    ["an object store's error", withMain(() => '<?xml version="1.0"?><Error/>'), 'it is an XML page'],
    ['an empty file', withMain(() => ''), 'the file is empty'],
    ['a part of the file', withMain((bytes) => bytes.subarray(0, -9)), 'is damaged or cut short'],
    ['a cycle', write([placeholder('x'), node('y', 'Mul', 'z w'), node('z', 'Neg', 'y')]), 'a cycle'],
    [
      'a dangling input',
      write([placeholder('x'), node('y', 'Mul', 'gone w')]),
      "the input 'gone', but no node",
    ],
    ...[
      [{ tensorContent: 'AAAAAA==' }, [1e9], 'its 4 bytes do not fit shape [1000000000]'],
      [{ floatVal: [1] }, [1e9], 'cannot back its shape [1000000000]'],
      [{ floatVal: [1] }, [1e9, 1e9], 'no tensor can have the shape'],
      [{ floatVal: [1] }, [-1], 'no tensor can have the shape'],
    ].map(([values, shape, cause]) => {
      const tensor = { dtype: 'DT_FLOAT', tensorShape: shapeAttr(shape).shape, ...values };
      const nodes = [
        placeholder('x'),
        node('c', 'Const', '', { value: { tensor } }),
        node('y', 'Mul', 'x c'),
      ];
      return [`a constant of shape [${shape}] with ${Object.keys(values)}`, write(nodes), cause];
    }),
  ])('refuses %s, naming the file and the cause', async (_, files, cause) => {
    const folder = writeFolder(root, files);
    const loading = loadModel(folder);
    await expect(loading).rejects.toThrow(`loadModel: ${path.join(folder, main)}: `);
    await expect(loading).rejects.toThrow(cause);
  });
});

describe('a GraphDef', () => {
  test('is read as people write its text', async () => {
    const graph = `# Größe: by hand {
      node { name: 'x' op: "Placeholder" device: "/cpu:0" experimental_debug_info { original_node_names: "a" } }
      node <name: "w", op: "Con" "st"; attr { key: "value" value: { tensor {
        dtype: DT_FLOAT tensor_shape { dim { size: 0x2 } } float_val: [2, 3e0f] } } }>
      node { name: "y" op: "Mul" input: ["x", "w"] } # the result
      versions { producer: 27 min_consumer: 12 }`;
    for (const end of ['\n', '\r']) await expectToWork(Buffer.from(graph.replaceAll('\n', end)));
  });

  test.each([
    ['DT_FLOAT', {}, [0, 0, 0]],
    ['DT_STRING', {}, ['', '', '']],
    ['DT_HALF', { halfVal: [0x3c00, 0xc000] }, [1, -2, -2]],
    ['DT_INT64', { int64Val: ['-5', '6'] }, [-5, 6, 6]],
    ['DT_UINT32', { uint32Val: [7] }, [7, 7, 7]],
    ['DT_BOOL', { boolVal: [false, true] }, [false, true, true].map(Number)],
  ])('fills a constant of %s with %j', async (dtype, values, expected) => {
    const tensor = { dtype, tensorShape: shapeAttr([3]).shape, ...values };
    const graph = { node: [node('c', 'Const', '', { value: { tensor } })] };
    const { c } = await resultOf(binary('GraphDef', graph), {}, {});
    expect(c.map((value) => (typeof value === 'boolean' ? Number(value) : value))).toEqual(expected);
  });

  test('may not repeat too many values in all of its constants together', async () => {
    const tensor = { dtype: 'DT_FLOAT', tensorShape: shapeAttr([2 ** 24]).shape };
    const nodes = [...'abcde'].map((name) => node(name, 'Const', '', { value: { tensor } }));
    await expect(loadModel(binary('GraphDef', { node: nodes }))).rejects.toThrow('cannot back its shape');
  });

  test('is refused when it was copied as text', async () => {
    const damaged = Buffer.from(
      WRITERS['model.pb']()['model.pb'].toString('latin1').replaceAll('\n', '\r\n'),
      'latin1',
    );
    await expect(loadModel({ 'model.pb': damaged })).rejects.toThrow('the GraphDef is damaged');
  });

  test('is refused when it is nested too deep, or would not fit in memory', async () => {
    const field = (number, content) => Buffer.concat([varints(8 * number + 2, content.length), content]);
    const inNode = (attrValue) =>
      field(1, Buffer.concat([field(2, Buffer.from('Neg')), field(5, field(2, attrValue))]));
    let nested = Buffer.alloc(0);
    for (let i = 0; i < 40; i++) nested = field(10, field(2, field(2, nested)));
    await expect(loadModel(inNode(nested))).rejects.toThrow('nested more than 100 deep');
    const deepText = `node { attr { value { ${'func { attr { value { '.repeat(1e5)}`;
    await expect(loadModel(Buffer.from(deepText))).rejects.toThrow('recursion limit of 100');
    const longList = field(1, field(3, Buffer.alloc(2 ** 25 + 1)));
    await expect(loadModel(inNode(longList))).rejects.toThrow('more than 1 GiB of memory');
  });

  test('20,000 nodes deep loads and runs', async () => {
    const link = (i) =>
      binary('NodeDef', { name: `n${i}`, op: 'Neg', input: [`n${i - 1}`] }).toString('latin1');
    // Numbers of one width give nodes of one length, which are quick to write.
    const template = link(200_001);
    const links = Array.from({ length: 20_000 }, (_, i) => {
      const content = template.replace(
        /20000[01]/g,
        (number) => (number.endsWith('1') ? 220_000 : 219_999) - i,
      );
      return `\n${String.fromCharCode(content.length)}${content}`;
    });
    const ends = [...PRODUCT.slice(0, 1), node('n200000', 'Neg', 'x'), node('y', 'Mul', 'n220000 w')];
    const bytes = Buffer.concat([
      Buffer.from(links.join(''), 'latin1'),
      WRITERS['model.pb'](ends)['model.pb'],
    ]);
    expect(await resultOf(bytes)).toEqual({ y: [-20, -30] });
  });
});

const zip = (name) => Buffer.concat([Buffer.from('PK\x03\x04'), Buffer.alloc(26), Buffer.from(name)]);
const latin1 = (text) => Buffer.from(text, 'latin1');

test.each([
  ['net.onnx', latin1('\x08\x07\x12\x07pytorch\x1a\x032.1:\x02\n\x00'), 'an ONNX model'],
  ['net.onnx', latin1('\x08\x08:\x02\n\x00'), 'an ONNX model'],
  ['net.tflite', latin1('\x1c\0\0\0TFL3\x14\0'), 'a TensorFlow Lite model'],
  ['net.h5', latin1('\x89HDF\r\n\x1a\n\0'), 'a Keras HDF5 file'],
  ['net.keras', zip('metadata.json'), 'a Keras archive'],
  ['net.pt', zip('net/data.pkl'), 'a PyTorch file'],
  ['net.zip', zip('saved_model.pb'), 'an archive'],
  ['net.tar.gz', gzipSync('files'), 'an archive'],
  ['net.json', latin1('{"base_code":{"magic":"pir"}}'), 'a PaddlePaddle 3 program'],
  ['net.json', latin1('{"class_name":"Sequential","keras_version":"2.4"}'), 'a layers model (Keras)'],
  ['net.safetensors', latin1('\x08\0\0\0\0\0\0\0{"a":{}}'), 'a file of tensors without a graph'],
  ['net.meta', binary('MetaGraphDef', metaGraph(PRODUCT)), 'the .meta file of a training checkpoint'],
])('refuses %s as what it is, under any name and in a folder', async (name, bytes, what) => {
  await expect(loadModel(writeFolder(root, { [name]: bytes }))).rejects.toThrow(`${name}: it is ${what}`);
  await expect(loadModel({ 'model.pb': bytes })).rejects.toThrow(`model.pb: it is ${what}`);
});

test('refuses a large file without reading it', async () => {
  const folder = writeFolder(root, {
    ...WRITERS['model.json'](),
    'net.h5': latin1('\x89HDF\r\n'),
    'net.pb': '\n',
  });
  const onProgress = ({ loaded }) => expect(loaded).toBeLessThan(2 ** 24);
  for (const [name, size, main, cause] of [
    ['net.h5', 2 ** 32, 'net.h5', 'it is a Keras HDF5 file'],
    ['net.pb', 2 ** 31, 'net.pb', 'must be smaller than 2 GiB'],
    ['w.bin', 2 ** 30, 'model.json', "'w.bin': it is too long for this model"],
  ]) {
    truncateSync(path.join(folder, name), size);
    await expect(loadModel(path.join(folder, main), { onProgress })).rejects.toThrow(cause);
  }
});

test('says what it found when that is no model, or several', async () => {
  await expect(loadModel(checkpoint()[INDEX])).rejects.toThrow('it is the index of a checkpoint');
  await expect(loadModel(latin1('hello'))).rejects.toThrow('the given bytes: it has none of the formats');
  await expect(loadModel(writeFolder(root, { '1/saved_model.pb': '', 'notes.txt': '' }))).rejects.toThrow(
    'or other model. It has 1/, notes.txt',
  );
  const { 'model.pb': graph } = WRITERS['model.pb']();
  await expect(loadModel({ 'a.pb': graph, 'b.pb': graph })).rejects.toThrow('Name one of them: a.pb, b.pb');
});

test('refuses an option that the format has no use for', async () => {
  const files = WRITERS['model.pb']();
  await expect(loadModel(files, { tags: ['serve'] })).rejects.toThrow(
    "'tags' does not apply to a frozen GraphDef",
  );
  await expect(loadModel(files, { outputs: 'y' })).rejects.toThrow("'outputs' must be an array of strings");
  await expect(loadModel(files, { outputs: ['z'] })).rejects.toThrow("'z', but no node is called so");
});
