// Models, SavedModels and logs on the disk.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as core from '@isotensor/tfjs-core';
import * as layers from '@tensorflow/tfjs-layers';
import { Messages } from '../../models/src/protobuf/messages';
import { maskedCrc32c } from '../../models/src/saved-model/crc32c';
import * as converter from '../src/converter';
import { io, node } from '../src/node';
import { onRealTfjs } from './real-tfjs';
import * as uses from './saved-models-uses.cjs';

jest.mock('@tensorflow/tfjs-core', () => jest.requireActual('@isotensor/tfjs-core'));

const tf = { ...core, ...layers, ...converter, io, node };
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'isotensor-files-'));
const newFolder = () => fs.mkdtempSync(path.join(scratch, 'a #1 100%-'));
afterAll(() => fs.rmSync(scratch, { recursive: true }));
afterEach(() => jest.restoreAllMocks());

test("each library loads the other's layers and graph models, and goes on training where that stopped", async () => {
  const [ours, theirs] = [newFolder(), newFolder()];
  const savedHere = await uses.save(tf, ours);
  const file = path.join(__dirname, 'saved-models-uses.cjs');
  const [loadedThere, savedThere] = await onRealTfjs(file, 'loadAndSave', ours, theirs);
  const closeTo = (numbers) => numbers.map((number) => expect.closeTo(number, 4));
  expect(loadedThere).toEqual(closeTo(savedHere));
  expect(await uses.load(tf, theirs)).toEqual(closeTo(savedThere));
});

test("Node's io has all that the usual one has", () => {
  expect(io).toEqual({ ...core.io, fileSystem: expect.any(Function), nodeHTTPRequest: expect.any(Function) });
});

describe('file://', () => {
  const artifactsOf = (version) => ({
    modelTopology: { version },
    weightSpecs: [{ name: 'w', shape: [], dtype: 'int32' }],
    weightData: Int32Array.of(version).buffer,
  });
  const save = (folder, version) => io.getSaveHandlers(`file://${folder}`)[0].save(artifactsOf(version));
  async function versionsIn(folder) {
    const { modelTopology, weightData } = await io.fileSystem(folder).load();
    return [modelTopology.version, new Int32Array(weightData)[0]];
  }

  test('a save makes its folder, and overlapping ones leave one whole model', async () => {
    const folder = path.join(newFolder(), 'deep/down');
    await Promise.all([1, 2, 3, 4].map((version) => save(folder, version)));
    expect(new Set(await versionsIn(folder)).size).toBe(1);
    expect(fs.readdirSync(folder)).toEqual(['model.json', 'weights.bin']);
  });

  test.each([
    ['writeFile', 0, 1],
    ['writeFile', 2, 1],
    ['renameSync', 0, 1],
    ['renameSync', 1, 2],
    ['renameSync', 2, 2],
  ])('when %s fails after %i calls, version %i is whole', async (method, calls, version) => {
    const folder = newFolder();
    await save(folder, 1);
    const owner = method in fs.promises ? fs.promises : fs;
    const original = owner[method];
    jest.spyOn(owner, method).mockImplementation((...args) => {
      if (calls-- === 0) throw new Error('the disk is full');
      return original(...args);
    });
    await expect(save(folder, 2)).rejects.toThrow(/cannot save the model in .*: the disk is full/);
    expect(await versionsIn(folder)).toEqual([version, version]);
    if (version === 1) expect(fs.readdirSync(folder)).toEqual(['model.json', 'weights.bin']);
  });

  test('model.json may come from a Windows editor', async () => {
    const folder = newFolder();
    await save(folder, 5);
    const text = fs.readFileSync(`${folder}/model.json`, 'utf8');
    for (const encoding of ['utf8', 'utf16le']) {
      fs.writeFileSync(`${folder}/model.json`, `\ufeff${text}\r\n`, encoding);
      expect(await versionsIn(`${folder}/model.json`)).toEqual([5, 5]);
    }
  });

  const naming = (file) => JSON.stringify({ weightsManifest: [{ paths: [file], weights: [] }] });
  test.each([
    [naming('../weights.bin'), /the weight file '..\/weights.bin'.*folder/],
    [naming('lost.bin'), /'lost.bin': there is no such file/],
    ['{"weightsManifest": [null]}', /list of paths/],
    ['{"modelTopo', /is cut short/],
    ['[]', /neither modelTopology nor weightsManifest/],
  ])('%s is refused', async (text, message) => {
    const folder = newFolder();
    await save(folder, 1);
    fs.mkdirSync(`${folder}/inner`);
    fs.writeFileSync(`${folder}/inner/model.json`, text);
    await expect(tf.loadGraphModel(`file://${folder}/inner/model.json`)).rejects.toThrow(message);
  });
});

describe('a SavedModel', () => {
  const [partitioned, sharded] = ['partitioned', 'sharded'].map((name) =>
    path.join(__dirname, '../../models/test/saved-models', name),
  );

  test('tells its tags and signatures', async () => {
    const [serve, train] = await node.getMetaGraphsFromSavedModel(partitioned);
    expect([serve.tags, Object.keys(serve.signatureDefs), train.tags]).toEqual([
      ['serve'],
      expect.arrayContaining(['rows', 'words']),
      ['train', 'gpu'],
    ]);
    expect(serve.signatureDefs.words.outputs.ids).toMatchObject({ dtype: 'int32', tfDtype: 'DT_INT64' });
  });

  test('gives its outputs in the form of its inputs, and frees all that it holds', async () => {
    const [keys, before] = [tf.tensor(['b']), tf.memory().numTensors];
    const model = await node.loadSavedModel(sharded);
    expect(model.inputs).toEqual([
      { name: 'serving_default_keys', dtype: 'string', tfDtype: 'DT_STRING', shape: [-1] },
    ]);
    tf.tidy(() => {
      const results = [model.predict(keys)[1], model.predict([keys])[1], model.predict({ keys }).found];
      expect(results.map((result) => result.arraySync())).toEqual([[2.5], [2.5], [2.5]]);
    });
    expect(() => model.predict([keys, keys])).toThrow('takes 1 inputs');
    model.dispose();
    expect(tf.memory().numTensors).toBe(before);
    expect(() => model.dispose()).toThrow('disposed already');
  });

  test('counts once for all its signatures', async () => {
    const choices = [
      [['serve'], 'rows'],
      [['serve'], 'words'],
      [['gpu', 'train'], 'negate'],
    ];
    const models = await Promise.all(choices.map((choice) => node.loadSavedModel(partitioned, ...choice)));
    await expect(node.loadSavedModel(partitioned)).rejects.toThrow("no signature 'serving_default'");
    await expect(node.loadSavedModel(scratch)).rejects.toThrow('saved_model.pb');
    expect(models.map((model) => (model.dispose(), node.getNumOfSavedModels()))).toEqual([2, 1, 0]);
  });
});

describe("TensorBoard's logs", () => {
  const messages = new Messages('tensorflow', {
    Event: { step: [2, 'int64'], fileVersion: [3, 'string'], summary: [5, 'Summary'] },
    Summary: { value: [1, 'Value[]'] },
    Value: { tag: [1, 'string'], simpleValue: [2, 'float'], tensor: [8, 'TensorProto'] },
    TensorProto: { content: [4, 'bytes'] },
  });

  function summariesIn(folder) {
    const [name, ...others] = fs.readdirSync(folder);
    expect([name, others]).toEqual([expect.stringMatching(/^events\.out\.tfevents\..*\.v2$/), []]);
    const events = [];
    for (let rest = fs.readFileSync(path.join(folder, name)); rest.length > 0;) {
      const end = 12 + rest.readUInt32LE(0);
      const parts = [rest.subarray(0, 8), rest.subarray(12, end)];
      expect([rest.readUInt32LE(8), rest.readUInt32LE(end)]).toEqual(parts.map((part) => maskedCrc32c(part)));
      events.push(messages.decode('Event', parts[1]));
      rest = rest.subarray(end + 4);
    }
    expect(events.shift().fileVersion).toBe('brain.Event:2');
    return events.map(
      ({
        step,
        summary: {
          value: [{ tag, simpleValue, tensor }],
        },
      }) => [
        `${tag} ${step}`,
        tensor ? [...new Float64Array(new Uint8Array(tensor.content).buffer)] : simpleValue,
      ],
    );
  }

  test('hold scalars and histograms', () => {
    const folder = newFolder();
    node.summaryFileWriter(folder).scalar('żółw', 0.5, 2 ** 40);
    const writer = node.summaryFileWriter(folder);
    writer.scalar('tensor', tf.scalar(3, 'int32'), 0);
    writer.histogram('spread', tf.tensor([0, 1, 4, NaN]), 300, 2);
    writer.histogram('one', tf.ones([2]), 1);
    expect(summariesIn(folder)).toEqual([
      [`żółw ${2 ** 40}`, 0.5],
      ['tensor 0', 3],
      ['spread 300', [0, 2, 2, 2, 4, 1]],
      ['one 1', [1, 1, 2]],
    ]);
  });

  test('follow a training', async () => {
    const [folder, x] = [newFolder(), tf.ones([2, 1])];
    const model = tf.sequential({
      layers: [tf.layers.dense({ name: 'd', units: 1, inputShape: [1], useBias: false })],
    });
    model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
    const callbacks = node.tensorBoard(folder, { updateFreq: 'batch', histogramFreq: 2 });
    const { history } = await model.fit(x, x, { epochs: 2, validationData: [x, x], callbacks, verbose: 0 });
    const tags = ['batch_loss 1', 'epoch_loss 1', 'd/kernel 0', 'batch_loss 2', 'epoch_loss 2'];
    expect(summariesIn(`${folder}/train`).map(([tag]) => tag)).toEqual(tags);
    expect(summariesIn(`${folder}/val`)).toEqual(
      history.val_loss.map((loss, i) => [`epoch_loss ${i + 1}`, loss]),
    );
  });
});
