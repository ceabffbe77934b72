import { createServer } from 'node:http';
import * as tf from '@isotensor/tfjs-core';
import { base64StringToArrayBuffer, getFloat16Decoder } from '../src/io/io-utils';

const { io, serialization } = tf;
const spec = (name, shape, dtype = 'float32', quantization?) => ({ name, shape, dtype, quantization });

function streamOf(buffer, chunkBytes, failure?) {
  let at = 0;
  return new ReadableStream({
    pull(controller) {
      if (at < buffer.byteLength) controller.enqueue(new Uint8Array(buffer).subarray(at, (at += chunkBytes)));
      else if (failure) controller.error(failure);
      else controller.close();
    },
  });
}

const DECODERS = [
  ['a buffer', async (data, specs) => io.decodeWeights(data, specs)],
  [
    'shards',
    async (data, specs) => io.decodeWeights([data.slice(0, 3), new ArrayBuffer(0), data.slice(3)], specs),
  ],
  ['a stream', (data, specs) => io.decodeWeightsStream(streamOf(data, 5), specs)],
];

describe.each(DECODERS)('weights from %s', (_, decode) => {
  test('come back with every dtype, empty ones too', async () => {
    const tensors = {
      flags: tf.tensor([true, false, true]),
      floats: tf.tensor([[1.5, -0, NaN]]),
      words: tf.tensor([['', 'żółw']]),
      none: tf.zeros([0, 2]),
      noWords: tf.tensor([], [0], 'string'),
      int: tf.scalar(-(2 ** 31), 'int32'),
      z: tf.complex([1, 2], [3, 4]),
    };
    const { data, specs } = await io.encodeWeights(tensors);
    const plain = (all) => Object.entries(all).map(([name, t]) => [name, t.shape, t.dtype, t.dataSync()]);
    expect(plain(await decode(data, specs))).toEqual(plain(tensors));
  });

  test('are dequantised', async () => {
    const data = Uint8Array.of(0, 3, 0, 1, 0x00, 0xc1).buffer;
    const { a, b, c } = await decode(data, [
      spec('a', [2], 'float32', { dtype: 'uint8', scale: 0.5, min: -1 }),
      spec('b', [], 'int32', { dtype: 'uint16', scale: 0.1, min: 0 }),
      spec('c', [], 'float32', { dtype: 'float16' }),
    ]);
    expect([a, b, c].map((t) => t.arraySync())).toEqual([[-1, 0.5], 26, -2.5]);
  });

  test.each([
    [spec('bad', [2 ** 20, 2 ** 20]), /too soon for 'bad'/],
    [spec('bad', [2 ** 30], 'string'), /too soon for 'bad'/],
    [spec('bad', [-1]), /impossible shape/],
    [spec('bad', [1], 'constructor'), /dtype constructor is not supported/],
    [spec('bad', [1], 'float32', { dtype: 'uint8' }), /needs a scale/],
  ])('refuse %j and leave no tensor', async (bad, message) => {
    const before = tf.memory().numTensors;
    await expect(decode(new ArrayBuffer(12), [spec('good', [1]), bad])).rejects.toThrow(message);
    expect(tf.memory().numTensors).toBe(before);
  });
});

test('a stream that fails leaves no tensor', async () => {
  const before = tf.memory().numTensors;
  const stream = streamOf(new ArrayBuffer(6), 2, new Error('the line dropped'));
  await expect(io.decodeWeightsStream(stream, [spec('a', []), spec('b', [])])).rejects.toThrow('dropped');
  expect(tf.memory().numTensors).toBe(before);
});

test('every float16 has its value', () => {
  const halves = Uint16Array.from({ length: 65536 }, (_, bits) => bits);
  const expected = Float32Array.from(halves, (bits) => {
    const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, (bits & 1023) / 1024];
    if (exponent === 31) return fraction ? NaN : sign * Infinity;
    return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
  });
  expect(getFloat16Decoder()(halves).findIndex((value, i) => !Object.is(value, expected[i]))).toBe(-1);
});

test('a composite buffer takes only what a view covers', () => {
  const view = new Uint8Array(base64StringToArrayBuffer('AQIDBA==')).subarray(1, 3);
  expect([...new Uint8Array(new io.CompositeArrayBuffer([view, view]).slice(1))]).toEqual([3, 2, 3]);
});

describe('over HTTP', () => {
  const weightsManifest = [
    { paths: ['a.bin', 'b.bin'], weights: [spec('first', [2], 'int32')] },
    { paths: ['c.bin'], weights: [spec('second', [], 'int32'), spec('third', [], 'int32')] },
  ];
  const files = {
    'model.json': JSON.stringify({ modelTopology: { kind: 1 }, format: 'f', weightsManifest }),
    'lost.json': JSON.stringify({ weightsManifest: [{ paths: ['lost.bin'], weights: [] }] }),
    'page.json': '<!doctype html>',
    'a.bin': Buffer.of(1, 0, 0, 0, 2),
    'b.bin': Buffer.of(0, 0, 0),
    'c.bin': Buffer.of(3, 0, 0, 0, 4, 0, 0, 0),
  };
  let requests, posted, url;
  const server = createServer(async (request, response) => {
    requests.push([request.url, request.headers.token].join(' ').trim());
    const headers = { 'content-type': request.headers['content-type'] };
    if (request.method === 'PUT') posted = new Response(Buffer.concat(await request.toArray()), { headers });
    const file = files[request.url.replace(/.*\/|\?.*/g, '')];
    response.writeHead(file ? 200 : 404).end(file);
  });
  beforeAll(async () => {
    await new Promise((listening) => server.listen(0, '127.0.0.1', listening));
    url = `http://127.0.0.1:${server.address().port}/m`;
  });
  beforeEach(() => (requests = []));
  afterAll(() => server.close().closeAllConnections());
  const valuesOf = (weights) => Object.values(weights).flatMap((t) => t.arraySync());

  test('every file gets the query and the headers, and progress ends at 1', async () => {
    const fractions = [];
    const options = { requestInit: { headers: { token: 't' } }, onProgress: (f) => fractions.push(f) };
    const { weightData, weightSpecs, ...rest } = await io
      .getLoadHandlers(`${url}/model.json?v=1`, options)[0]
      .load();
    expect(rest).toEqual({ modelTopology: { kind: 1 }, format: 'f' });
    expect(valuesOf(io.decodeWeights(weightData, weightSpecs))).toEqual([1, 2, 3, 4]);
    expect(requests.sort()).toEqual(
      ['a.bin', 'b.bin', 'c.bin', 'model.json'].map((name) => `/m/${name}?v=1 t`),
    );
    expect(fractions).toEqual([1, 2, 3, 4, 5, 6].map((step) => step / 6));
  });

  test('weights can be streamed, and can lie elsewhere', async () => {
    const load = (options) => io.http(`${url}/model.json`, { streamWeights: true, ...options }).load();
    const elsewhere = [
      { weightPathPrefix: `${url}/x/` },
      { weightUrlConverter: async (name) => `${url}/x/${name}` },
    ];
    for (const options of elsewhere) {
      const { getWeightStream, weightSpecs } = await load(options);
      requests = [];
      expect(valuesOf(await io.decodeWeightsStream(getWeightStream(), weightSpecs))).toEqual([1, 2, 3, 4]);
      expect(requests).toEqual(['/m/x/a.bin', '/m/x/b.bin', '/m/x/c.bin']);
    }
  });

  test('loadWeights fetches and makes only what is asked for', async () => {
    const before = tf.memory().numTensors;
    expect(valuesOf(await io.loadWeights(weightsManifest, url, ['third']))).toEqual([4]);
    expect([requests, tf.memory().numTensors - before]).toEqual([['/m/c.bin'], 1]);
    await expect(io.loadWeights(weightsManifest, url, ['fourth'])).rejects.toThrow('no weight named fourth');
  });

  test.each([
    ['lost.json', /lost.bin failed with status 404/],
    ['page.json', /page.json is not a model.json/],
  ])('%s is refused by the name of the file at fault', async (name, message) => {
    await expect(io.http(`${url}/${name}`).load()).rejects.toThrow(message);
  });

  test('a model is saved as a form of two files', async () => {
    const artifacts = await io.http(`${url}/model.json`).load();
    await io.http(`${url}/model.json`, { requestInit: { method: 'PUT' } }).save(artifacts);
    const form = await posted.formData();
    const back = await io.browserFiles([form.get('model.json'), form.get('model.weights.bin')]).load();
    expect(valuesOf(io.decodeWeights(back.weightData, back.weightSpecs))).toEqual([1, 2, 3, 4]);
  });
});

test("Node has no browser's store, and leaves its schemes to users' routers", async () => {
  expect([io.getSaveHandlers('indexeddb://a'), await io.listModels()]).toEqual([[], {}]);
  const saved = [];
  const handler = io.withSaveHandler(async (artifacts) => (saved.push(artifacts), { modelArtifactsInfo: 1 }));
  io.registerSaveRouter((url) => (url === 'indexeddb://a' ? handler : null));
  io.registerLoadRouter((url) => (url === 'mine://b' ? io.fromMemory({ layers: [] }) : null));
  expect([await io.copyModel('mine://b', 'indexeddb://a'), saved]).toEqual([
    1,
    [{ modelTopology: { layers: [] } }],
  ]);
});

test('optimizers, ours and those of users, are made again from their class names and configs', () => {
  class Mine extends tf.Optimizer {
    static className = 'Mine';
    constructor(readonly config) {
      super();
    }
    applyGradients() {}
    getConfig() {
      return this.config;
    }
  }
  serialization.registerClass(Mine, 'Pack');
  expect(serialization.getRegisteredName(Mine)).toBe('Pack>Mine');
  const names = ['adadelta', 'adagrad', 'adam', 'adamax', 'momentum', 'rmsprop', 'sgd'];
  for (const optimizer of [new Mine({ rate: 2 }), ...names.map((name) => tf.train[name](0.25, 0.5))]) {
    const [type, fromConfig] = serialization.SerializationMap.getMap().classNameMap[optimizer.getClassName()];
    const again = fromConfig(type, optimizer.getConfig());
    expect([again.constructor, again.getConfig()]).toEqual([optimizer.constructor, optimizer.getConfig()]);
    expect(again).toBeInstanceOf(serialization.Serializable);
  }
});
