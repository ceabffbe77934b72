import path from 'node:path';
import { Chromium } from '../../../tools/src/browser/chromium';
import { canRun } from '../../../tools/test/software-gpus';

const PAGE = path.join(__dirname, 'page.ts');

(canRun('chromium') ? describe : describe.skip)('in Chromium', () => {
  let chromium, tab;
  const play = (...scene) => tab.call(scene);
  beforeAll(async () => {
    chromium = await Chromium.launch();
    tab = await chromium.open(PAGE);
  });
  afterAll(() => chromium?.close());

  // The last takes two canvases.
  test.each([2, 3, 4, 765, 766, 1_600_000])('dataSync keeps every bit of %d values', async (size) => {
    expect(await play('bits', size)).toBe(0);
  });

  test.each([
    ['canvas', 3],
    ['offscreen canvas', 4],
    ['bitmap', 1],
    ['video frame', 2],
    ['image', 3],
  ])('the pixels of a %s stay on the device, and are those of the CPU', async (kind, channels) => {
    expect(await play('picture', kind, channels)).toEqual({
      shape: [3, 70, channels],
      stayedOnDevice: true,
      error: 0,
    });
  });

  // A browser's two ways to scale a picture, or to turn a video into RGB, round differently.
  test.each([
    ['video', [3, 70, 3]],
    ['image shown at twice its size', [6, 140, 3]],
  ])('the pixels of a %s stay on the device, and are near those of the CPU', async (kind, shape) => {
    const { error, ...rest } = await play('picture', kind, 3);
    expect(rest).toEqual({ shape, stayedOnDevice: true });
    expect(error).toBeLessThanOrEqual(2);
  });

  test('a canvas with no context is blank', async () => {
    expect(await play('picture', 'canvas with no context', 4)).toMatchObject({ shape: [2, 2, 4], error: 0 });
  });

  test('a picture is taken as it is at the call', async () => {
    expect(await play('pictureThatChanges')).toBe(true);
  });

  test('only dataSync stalls for a shader, and not for one that was compiled ahead', async () => {
    expect(await play('compiling')).toEqual({
      ahead: { createComputePipeline: 0, createComputePipelineAsync: 2 },
      counts: { createComputePipeline: 1, createComputePipelineAsync: 3 },
      warm: 2,
      cold: 3,
    });
  });

  test.each([
    [4, false, true],
    [4, true, false],
    [3, true, true],
  ])("an app's buffer of %d values becomes a tensor, with zeroCopy %s", async (size, zeroCopy, isCopied) => {
    expect(await play('fromBuffer', size, zeroCopy)).toEqual({
      isCopied,
      squares: [1, 4, 9, 16].slice(0, size),
    });
  });

  test.each([[[4, 3, 2, 1]], [[3, 2, 1]]])(
    'the tensor %j becomes a buffer of just its size',
    async (values) => {
      const doubled = values.map((value) => 2 * value);
      expect(await play('toBuffer', values.length)).toEqual({ values, doubled, isDestroyed: true });
    },
  );

  test('a buffer that does not fit is refused', async () => {
    const expected = [/needs 20 bytes/, /COPY_SRC/, /STORAGE/, /unmap/, /buffer: GPUBuffer/];
    expect(await play('badBuffers')).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
  });

  test.each([
    ['destroyed', 'data'],
    ['destroyed', 'dataSync'],
    ['given a bad command', 'data'],
    ['given a bad command', 'dataSync'],
  ])('on a device that was %s, %s throws, and the backend starts again', async (cause, read) => {
    const error = expect.stringMatching(/was lost.*setBackend\('webgpu'\)/s);
    expect(await play('loss', cause, read)).toEqual({ error, restarted: true, after: [-3] });
  });

  test("it runs on the app's own device, within that one's limits", async () => {
    expect(await play('ownDevice')).toEqual({
      early: expect.stringMatching(/has started/),
      isUsed: true,
      values: [-3],
      tooLarge: expect.stringMatching(/at most 33554432 elements/),
      warning: expect.stringMatching(/GPUDevice is lost/),
    });
  });

  test.each([
    [false, /no navigator\.gpu.*https/],
    [true, /no WebGPU adapter/],
  ])('with no adapter it says why, and ready moves on (navigator.gpu: %s)', async (gpu, pattern) => {
    expect(await play('missing', gpu)).toEqual({ warning: expect.stringMatching(pattern), backend: 'cpu' });
  });

  test('a Web Worker takes a video frame in, and reads with dataSync', async () => {
    const worker = await chromium.open(PAGE, { worker: true });
    expect(await worker.call(['picture', 'video frame', 3])).toMatchObject({
      stayedOnDevice: true,
      error: 0,
    });
    expect(await worker.call(['bits', 1000])).toBe(0);
  });
});
