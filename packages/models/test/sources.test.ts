// Where a model can come from, besides a disk: memory and servers. And how a load is followed and cancelled.
import { getEventListeners } from 'node:events';
import { rmSync } from 'node:fs';
import { createServer } from 'node:http';
import * as tf from '@isotensor/core';
import { loadModel } from '@isotensor/models';
import { runOn } from './graph-builder';
import { DATA, PAGE, temporaryRoot, writeFolder, WRITERS } from './model-files';

const [graphModel, frozen, saved] = ['model.json', 'model.pb', 'saved_model.pb'].map((main) =>
  WRITERS[main](),
);
const mapped = (files, change) => Object.entries(files).map(([name, content]) => change(name, content));
const sizeOf = (files) => Buffer.concat(Object.values(files)).length;

const root = temporaryRoot();
afterEach(() => expect(tf.memory().numTensors).toBe(0));
afterAll(() => rmSync(root, { recursive: true }));

async function expectToWork(source, options?) {
  const model = await loadModel(source, options);
  expect(await runOn(model, { x: 10 })).toEqual({ y: [20, 30] });
  model.dispose();
}

describe('from memory', () => {
  const bytes = frozen['model.pb'];
  const picked = (name, content) => new File([content], name.split('/').at(-1));
  const inFolder = (name, content) =>
    Object.assign(picked(name, content), { webkitRelativePath: `net/${name}` });

  test.each([
    ['a Buffer', bytes],
    ['an ArrayBuffer', new Uint8Array(bytes).buffer],
    ['a view at an odd offset', new DataView(Uint8Array.of(0, ...bytes, 0).buffer, 1, bytes.length)],
    ['a Blob', new Blob([bytes])],
    ['a File', picked('net.pb', bytes)],
    ['a data: URL', `data:application/octet-stream;base64,${bytes.toString('base64')}`],
    ['a record, with text for a file', { ...graphModel, 'model.json': String(graphModel['model.json']) }],
    [
      'a Map with the paths of Windows',
      new Map(mapped(saved, (name, content) => [`.\\net\\${name.replace('/', '\\')}`, content])),
    ],
    ['files that were picked one by one', mapped(saved, picked)],
    ['a picked folder', mapped(saved, inFolder)],
  ])('loads %s', (_, source) => expectToWork(source));

  test('says which files are missing, or are no files', async () => {
    await expect(loadModel(graphModel['model.json'])).rejects.toThrow(
      "the given bytes: the weight file 'w.bin': it is not among the files that were given",
    );
    await expect(loadModel({ 'model.json': {} })).rejects.toThrow(
      "'model.json' is not bytes, a Blob or text",
    );
    for (const source of [{}, [], 7, null])
      await expect(loadModel(source)).rejects.toThrow('expected the path');
  });
});

test('finds a file whose accent is spelt the other way', async () => {
  const files = {
    'model.json': String(graphModel['model.json']).replace('w.bin', 'é.bin'.normalize('NFC')),
    ['é.bin'.normalize('NFD')]: graphModel['w.bin'],
  };
  await expectToWork(files);
  await expectToWork(writeFolder(root, files));
});

describe('from a server', () => {
  let [served, otherwise] = [{}, undefined];
  const server = createServer((request, response) => {
    const content = served[decodeURIComponent(request.url).replace('/my net/', '')];
    if (typeof content === 'function') content(response);
    else if (content) response.end(content);
    else if (otherwise) response.end(otherwise);
    else response.writeHead(404).end();
  });
  const serve = (files, page?) => {
    [served, otherwise] = [files, page];
    return `http://127.0.0.1:${server.address().port}/my net`;
  };
  beforeAll(() => new Promise((resolve) => server.listen(0, '127.0.0.1', resolve)));
  afterAll(() => {
    server.closeAllConnections();
    server.close();
  });

  test.each(Object.keys(WRITERS))(
    'loads %s by its name, and by its folder with or without a slash',
    async (main) => {
      const folder = serve(WRITERS[main]());
      for (const url of [`${folder}/${main}`, `${folder}/`, folder]) await expectToWork(url);
    },
  );

  test('looks on where the server has a page for every path', () => expectToWork(serve(saved, PAGE)));

  test.each([
    ['nothing', {}, '', '/my%20net: the server answered HTTP 404'],
    ['an error', { 'model.json': (response) => response.writeHead(500).end() }, '/', 'HTTP 500'],
    [
      'no data file',
      { ...saved, [DATA]: null },
      '',
      `net/saved_model.pb: the checkpoint file '${DATA}': the server`,
    ],
    [
      'a connection that breaks',
      {
        'a.pb': (response) =>
          response.writeHead(200, { 'content-length': 9 }).write('a', () => response.destroy()),
      },
      '/a.pb',
      'a.pb: the download broke off',
    ],
    [
      'a file that is too large',
      { 'a.pb': (response) => response.writeHead(200, { 'content-length': 2 ** 31 }).write('a') },
      '/a.pb',
      'must be smaller than 2 GiB',
    ],
  ])('tells of %s', (_, files, rest, cause) => expect(loadModel(serve(files) + rest)).rejects.toThrow(cause));

  test('gives up the other downloads when one fails', async () => {
    const json = String(graphModel['model.json']).replace('"w.bin"', '"slow", "bad"');
    const hold = () => {
      let resolve;
      return Object.assign(new Promise((done) => (resolve = done)), { resolve });
    };
    const [started, closed] = [hold(), hold()];
    const slow = (response) => response.on('close', closed.resolve).write('a', started.resolve);
    const bad = (response) => started.then(() => response.writeHead(500).end());
    await expect(loadModel(`${serve({ 'model.json': json, slow, bad })}/`)).rejects.toThrow(
      "'bad': the server",
    );
    await closed;
  });

  test('tells of the bytes as they come', async () => {
    const bytes = frozen['model.pb'];
    let finish;
    const inTwo = (response) => {
      finish = () => response.end(bytes.subarray(5));
      response.writeHead(200, { 'content-length': bytes.length }).write(bytes.subarray(0, 5));
    };
    const reports = [];
    const onProgress = (report) => reports.push(report) === 1 && finish();
    await expectToWork(`${serve({ 'a.pb': inTwo })}/a.pb`, { onProgress });
    expect(reports).toEqual(
      [5, bytes.length].map((loaded) => ({ file: 'a.pb', loaded, total: bytes.length })),
    );
  });
});

describe.each([
  ['a disk', (files) => writeFolder(root, files)],
  ['memory', (files) => files],
])('a load from %s', (_, place) => {
  test.each(Object.keys(WRITERS))('counts all the bytes of %s', async (main) => {
    const [files, reports] = [WRITERS[main](), []];
    await expectToWork(place(files), { onProgress: (report) => reports.push(report) });
    expect(reports.map(({ file }) => file)).toEqual(Object.keys(files));
    expect(reports.at(-1)).toMatchObject({ loaded: sizeOf(files), total: sizeOf(files) });
  });

  test.each([0, 1, 2, 3])('can be cancelled after %i files, and leaves no listener', async (count) => {
    const [controller, reason] = [new AbortController(), new Error('enough')];
    const onProgress = jest.fn(() => onProgress.mock.calls.length === count && controller.abort(reason));
    if (count === 0) controller.abort(reason);
    await expect(loadModel(place(saved), { signal: controller.signal, onProgress })).rejects.toBe(reason);
    expect(onProgress).toHaveBeenCalledTimes(count);
    expect(getEventListeners(controller.signal, 'abort')).toEqual([]);
  });
});

test('can be cancelled although its fetch does not listen', async () => {
  const options = { fetch: () => new Promise(() => {}), signal: AbortSignal.timeout(10) };
  await expect(loadModel('http://127.0.0.1/model.json', options)).rejects.toMatchObject({
    name: 'TimeoutError',
  });
});
