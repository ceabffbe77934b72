// One small model in each of TensorFlow's formats, as files by name, and ways to put files somewhere.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { fromJson, toBinary } from '@bufbuild/protobuf';
import { toText } from '@bufbuild/protobuf/txtpb';
import { maskedCrc32c } from '../src/saved-model/crc32c';
import { messages } from '../src/saved-model/messages';
import { constant, modelJson, node, placeholder } from './graph-builder';

const messageOf = (type, json) => [messages.schema(type), fromJson(messages.schema(type), json)];
export const binary = (type, json) => Buffer.from(toBinary(...messageOf(type, json)));
export const text = (type, json) => Buffer.from(toText(...messageOf(type, json)));

export const uint32 = (value) => Buffer.from(Uint32Array.of(value).buffer);
export const floats = (...values) => Buffer.from(Float32Array.from(values).buffer);

export function varints(...values) {
  const bytesOf = (value) =>
    value < 128 ? [value] : [(value % 128) + 128, ...bytesOf(Math.floor(value / 128))];
  return Buffer.from(values.flatMap(bytesOf));
}

export function tableBlock(entries) {
  const rows = entries.flatMap(([key, value]) => [
    varints(0, key.length, value.length),
    Buffer.from(key, 'latin1'),
    value,
  ]);
  return Buffer.concat([...rows, uint32(0), uint32(1)]);
}

/** A checkpoint's index around one block, with the right checksums whatever the block holds. */
export function tableOf(block, compression = 0, handles = [varints(0, block.length)]) {
  const sealed = (content, type) => {
    const checked = Buffer.concat([content, Buffer.of(type)]);
    return Buffer.concat([checked, uint32(maskedCrc32c(checked))]);
  };
  const index = tableBlock(handles.map((handle) => ['~', handle]));
  const footer = Buffer.concat([varints(0, 0, block.length + 5, index.length)], 40);
  return Buffer.concat([
    sealed(block, compression),
    sealed(index, 0),
    footer,
    Buffer.from('57fb808b247547db', 'hex'),
  ]);
}

export const INDEX = 'variables/variables.index';
export const DATA = 'variables/variables.data-00000-of-00001';

/** A checkpoint that has [2, 3] under the key 'saved'. */
export function checkpoint(entry = {}, header = { numShards: 1 }) {
  const data = floats(2, 3);
  const whole = { dtype: 'DT_FLOAT', shape: { dim: [{ size: 2 }] }, size: 8, crc32c: maskedCrc32c(data) };
  const entries = [
    ['', binary('BundleHeaderProto', header)],
    ['saved', binary('BundleEntryProto', { ...whole, ...entry })],
  ];
  return { [INDEX]: tableOf(tableBlock(entries)), [DATA]: data };
}

/** A graph whose node 'w' is restored from that checkpoint, with a signature from 'x' to 'y'. */
export function metaGraph(nodes, rest = {}) {
  const saver = [
    node('w', 'VariableV2', '', { dtype: 'DT_FLOAT', shape: { shape: { dim: [{ size: 2 }] } } }),
    placeholder('save/file', 'string'),
    constant('save/keys', ['saved']),
    constant('save/slices', ['']),
    node('save/read', 'RestoreV2', 'save/file save/keys save/slices'),
    node('save/assign', 'Assign', 'w save/read'),
    node('save/all', 'NoOp', '^save/assign'),
  ];
  return {
    metaInfoDef: { tags: ['serve'] },
    graphDef: { node: [...nodes, ...saver] },
    saverDef: { restoreOpName: 'save/all' },
    signatureDef: { serving_default: { inputs: { x: { name: 'x:0' } }, outputs: { y: { name: 'y:0' } } } },
    ...rest,
  };
}

export const savedModel = (...metaGraphs) => ({ savedModelSchemaVersion: 1, metaGraphs });

export const PRODUCT = [placeholder('x'), node('y', 'Mul', 'x w')];

const frozen = (nodes) => ({ node: [...nodes, constant('w', [2, 3])] });
const weightsManifest = [{ paths: ['w.bin'], weights: [{ name: 'w', shape: [2], dtype: 'float32' }] }];

/** By the name of its main file, which comes first, the files of a graph that can read [2, 3] from a node 'w'. */
export const WRITERS = {
  'model.json': (nodes = PRODUCT) => ({
    'model.json': Buffer.from(
      JSON.stringify(modelJson([...nodes, node('w', 'Const')], { weightsManifest }), null, 1),
    ),
    'w.bin': floats(2, 3),
  }),
  'model.pb': (nodes = PRODUCT) => ({ 'model.pb': binary('GraphDef', frozen(nodes)) }),
  'model.pbtxt': (nodes = PRODUCT) => ({ 'model.pbtxt': text('GraphDef', frozen(nodes)) }),
  'saved_model.pb': (nodes = PRODUCT) => ({
    'saved_model.pb': binary('SavedModel', savedModel(metaGraph(nodes))),
    ...checkpoint(),
  }),
  'saved_model.pbtxt': (nodes = PRODUCT) => ({
    'saved_model.pbtxt': text('SavedModel', savedModel(metaGraph(nodes))),
    ...checkpoint(),
  }),
};

/** The files of a SavedModel that TensorFlow itself wrote. */
export function writtenByTensorFlow(name) {
  const folder = path.join(__dirname, 'saved-models', name);
  const paths = readdirSync(folder, { recursive: true }).filter((file) =>
    statSync(path.join(folder, file)).isFile(),
  );
  return Object.fromEntries(
    paths.map((file) => [file.replaceAll('\\', '/'), readFileSync(path.join(folder, file))]),
  );
}

export const temporaryRoot = () => mkdtempSync(path.join(tmpdir(), 'isotensor-'));
let made = 0;

/** Writes files to a new folder with an awkward name. `null` leaves one out. */
export function writeFolder(root, files) {
  const folder = path.join(root, `modèle #${made++} 100%`);
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    if (content !== null) writeFileSync(path.join(folder, name), content);
  }
  return folder;
}

export const POINTER = 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 8\n';
export const PAGE = '\n<!DOCTYPE html><title>Sign in</title>';
