import path from 'node:path';
import { Chromium } from '../../../tools/src/browser/chromium';
import { canRun } from '../../../tools/test/software-gpus';
import { PROGRAMS } from './programs';
import { testSharing } from './sharing-tests';

const PAGE = path.join(__dirname, 'page.ts');

(canRun('chromium') ? describe : describe.skip)('in Chromium', () => {
  let chromium, tab;
  const warnings = [];
  const onConsole = (text) => /CONTEXT_LOST|ReadPixels/.test(text) || warnings.push(text);
  const play = (...scene) => tab.call(scene);
  beforeAll(async () => {
    chromium = await Chromium.launch();
    tab = await chromium.open(PAGE, { onConsole });
  });
  afterEach(() => expect(warnings.splice(0)).toEqual([]));
  afterAll(() => chromium?.close());

  // Only a browser draws several layers at once, and the conformance suite meets only the software GPU's tiles.
  const products = Object.keys(PROGRAMS).filter((name) => /product|convolution/.test(name));
  test.each(products)('%s, in the tiles of a real GPU, is as on the CPU', async (name) => {
    expect(await play('program', 'hardware', name)).toBeNull();
  });

  test('a shader with dozens of choices compiles', async () => {
    expect(await play('program', 'webgl', 'an FFT, whose pass has dozens of loads and choices')).toBeNull();
  });

  // To undo a premultiplied alpha, to stretch, or to turn a video into RGB, a browser's two ways round differently.
  test.each([
    ['canvas', true, 3, 0],
    ['offscreen canvas', false, 4, 1],
    ['bitmap', false, 4, 1],
    ['video frame', true, 1, 0],
    ['stretched image', true, 2, 2],
    ['video', true, 3, 2],
  ])('a %s is read on the device, as a 2D canvas shows it', async (kind, isOpaque, channels, allowed) => {
    const { draws, error } = await play('picture', kind, isOpaque, channels);
    expect(draws).toBe(1);
    expect(error).toBeLessThanOrEqual(allowed);
  });

  testSharing(play);

  test('shaders link side by side while draws wait in order, and only dataSync stalls', async () => {
    expect(await play('linking')).toEqual({
      waiting: { links: 2, stalls: 0 },
      values: [-1, -2, 3],
      counts: { links: 3, stalls: 1 },
    });
  });

  const LOST = expect.stringMatching(/was lost.*took its WebGL context away.*setBackend\('webgl'\)/);

  test.each(['data', 'dataSync'])(
    'a lost context fails %s and ops, and the backend starts again',
    async (read) => {
      expect(await play('loss', read)).toEqual({ errors: [LOST, LOST, LOST], restarted: true, after: [-3] });
    },
  );

  test("tensors do not come back with the app's restored context, but the backend does", async () => {
    expect(await play('restoredContext')).toEqual({ error: LOST, isUsed: true, after: [-3] });
  });

  test('a Web Worker computes, and reads pictures', async () => {
    const argument = ['picture', 'bitmap', true, 3];
    expect(await chromium.run(PAGE, { worker: true, argument, onConsole })).toEqual({ draws: 1, error: 0 });
  });
});
