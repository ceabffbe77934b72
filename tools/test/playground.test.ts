/** @seconds 55 */
// Uses the playground as a visitor would. Set PLAYGROUND_SHOTS to a folder to keep screenshots.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { PNG } from 'pngjs';
import { launch } from '../src/browser/launch';
import { serveFolder } from '../src/browser/server';
import { agreementOf } from '../src/playground/page/agreement';
import { root, runOnBuiltPackages } from './built';
import { canRun } from './software-gpus';

const MARKUP = '<img src=x onerror=alert(1)></pre><b id=injected>';
const COMMAND = path.join(root, 'tools/dist/playground-under-test.mjs');
const folder = mkdtempSync(path.join(tmpdir(), 'isotensor-'));

/** In the detector's place, where only the page is under test: it takes software GPUs half a minute. */
const modelWith = (op) => `
  node { name: "tower_0/images" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
  node { name: "axes" op: "Const" attr { key: "value" value { tensor {
    dtype: DT_INT32 tensor_shape { dim { size: 4 } } int_val: [0, 1, 2, 3] } } } }
  node { name: "row" op: "Const" attr { key: "value" value { tensor {
    dtype: DT_FLOAT tensor_shape { dim { size: 1 } dim { size: 1 } dim { size: 6 } }
    float_val: [128, 256, 384, 512, 0.75, 15] } } } }
  node { name: "brightest" op: "Max" input: ["tower_0/images", "axes"] }
  node { name: "isLit" op: "Sign" input: "brightest" }
  node { name: "tower_0/detections" op: "${op}" input: ["row", "isLit"] }`;

// Each of these runs before a worker's own code, and plays another browser.
const NO_WEBGPU = `navigator.gpu.requestAdapter = async () => { throw new Error('${MARKUP}'); };`;
const NO_WEBGL = `OffscreenCanvas.prototype.getContext = () => null;`;
const ODD_WEBGL = `{
  const { prototype } = WebGL2RenderingContext, { getParameter } = prototype;
  prototype.getParameter = function (name) { return name === this.RENDERER ? '${MARKUP}' : getParameter.call(this, name); };
  prototype.drawArrays = () => { throw new Error('${MARKUP}'); };
}`;

function png(name, width, height, level) {
  const image = new PNG({ width, height });
  image.data.fill(level).forEach((_, i) => i % 4 === 3 && (image.data[i] = 255));
  return { name, mimeType: 'image/png', buffer: PNG.sync.write(image) };
}

beforeAll(() => {
  const options = { bundle: true, packages: 'external', platform: 'node', format: 'esm', tsconfigRaw: {} };
  buildSync({ ...options, entryPoints: [path.join(root, 'tools/src/playground/main.ts')], outfile: COMMAND });
});
afterAll(() => rmSync(folder, { recursive: true }));

test('findings agree if their boxes are within a pixel and their scores within rounding', () => {
  const findings = (left, score) => ({
    detections: [{ classId: 1, box: { left, top: 0, right: 9, bottom: 9 } }],
    scores: [0.5, score],
  });
  const against = (other) => agreementOf(other, findings(2, 0.25));
  expect(against(findings(3, 0.250002))).toEqual({ agrees: true, text: 'same boxes, scores within 2.0e-6.' });
  expect(against(findings(4, 0.25))).toEqual({ agrees: false, text: 'other boxes, equal scores.' });
  expect(against({ ...findings(2, 0.25), detections: [] }).agrees).toBe(false);
  expect([0.26, NaN].map((score) => against(findings(2, score)).agrees)).toEqual([false, false]);
});

test('the command serves the page on loopback, isolated, and refuses a port or a folder that is taken', async () => {
  const command = spawn(process.execPath, [COMMAND, '--port', '0']);
  try {
    const [url, port] = `${await once(command.stdout, 'data')}`.match(/http:\/\/127\.0\.0\.1:(\d+)\//);
    const response = await fetch(url);
    expect(response.headers.get('cross-origin-embedder-policy')).toBe('require-corp');
    expect(await response.text()).toContain('<title>Isotensor playground');
    expect((await fetch(`${url}..%2Fplayground-under-test.mjs`)).status).toBe(404);
    expect(runOnBuiltPackages([COMMAND, '--port', port]).stderr).toContain(`Port ${port} is taken`);
    expect(runOnBuiltPackages([COMMAND, '--port', 'x']).stderr).toContain('--port must be a whole number');
    const site = mkdtempSync(path.join(folder, 'own-'));
    writeFileSync(path.join(site, 'index.html'), 'mine');
    expect(runOnBuiltPackages([COMMAND, '--out', site]).stderr).toContain('holds other files');
  } finally {
    command.kill();
  }
});

(canRun('chromium') ? describe : describe.skip)('in Chromium', () => {
  let browser, server, page, requests, faults;
  let copies = 0;

  beforeAll(async () => {
    expect(runOnBuiltPackages([COMMAND, '--out', path.join(folder, 'site')]).stderr).toBe('');
    // A plain static host, with no headers, and the site in a folder of its own.
    [browser, server] = await Promise.all([launch({}), serveFolder(folder)]);
  });
  afterAll(async () => {
    server?.close();
    await browser?.close();
  });

  async function visit({ model, prelude = '', ...options }) {
    const site = path.join(folder, `copy-${++copies}`);
    cpSync(path.join(folder, 'site'), site, { recursive: true });
    if (model) writeFileSync(path.join(site, 'centernet.json'), model);
    for (const script of ['detect.js', 'conformance.js'].map((name) => path.join(site, name)))
      writeFileSync(script, prelude + readFileSync(script, 'utf8'));
    page = await browser.newPage({ viewport: { width: 1100, height: 800 }, ...options });
    [requests, faults] = [[], []];
    page.setDefaultTimeout(100_000);
    page.context().on('request', (request) => requests.push(request.url()));
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (line) => line.type() === 'error' && faults.push(line.text()));
    await page.goto(`${server.url}copy-${copies}/`);
    await settled('coffee.png');
  }

  afterEach(async () => {
    const { PLAYGROUND_SHOTS: shots } = process.env;
    if (shots) await page.screenshot({ path: path.join(shots, `${copies}.png`), fullPage: true });
    const injected = await page.locator('img, #injected').count();
    const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    await page.close();
    expect({ faults, injected, overflow }).toEqual({ faults: [], injected: 0, overflow: 0 });
    expect(requests.some((url) => url.endsWith('centernet.json'))).toBe(true);
    expect(requests.filter((url) => !url.replace(/^blob:/, '').startsWith(server.url))).toEqual([]);
  });

  const textsOf = async (selector) =>
    (await page.locator(selector).allInnerTexts()).map((text) => text.replaceAll(/\s+/g, ' '));
  const shows = (selector, hasText) => page.locator(selector, { hasText }).waitFor();

  async function settled(name) {
    await shows('#photo-name', name);
    await shows('#again:enabled', 'Run again');
  }

  /** As a file is dropped on the page, or pasted into it. */
  const hand = (type, { name, mimeType, buffer }) =>
    page.evaluate(
      ([type, name, mimeType, bytes]) => {
        const data = new DataTransfer();
        data.items.add(new File([Uint8Array.from(bytes)], name, { type: mimeType }));
        const init = { dataTransfer: data, clipboardData: data, bubbles: true };
        document.body.dispatchEvent(new (type === 'drop' ? DragEvent : ClipboardEvent)(type, init));
      },
      [type, name, mimeType, [...buffer]],
    );

  async function runSuite(backend, only) {
    await page.getByLabel('Backend', { exact: false }).and(page.locator('select')).selectOption(backend);
    await page.getByLabel('Only ops').fill(only);
    await page.keyboard.press('Enter');
  }

  async function download(name) {
    const [file] = await Promise.all([page.waitForEvent('download'), page.getByText(name).click()]);
    return readFileSync(await file.path(), 'utf8');
  }

  const TIMES = /Steady [\d.]+ m?s First run [\d.]+ m?s/;

  test("it finds the demo's objects, and a backend that cannot start says why", async () => {
    await visit({ prelude: NO_WEBGPU + NO_WEBGL });
    expect(await textsOf('.chip')).toEqual([/^cup 4\d%$/, /^dining table 4\d%$/].map(expect.stringMatching));
    expect(await page.innerText('figcaption')).toContain('Rachel Michetti');
    const [cpu, webgpu, webgl] = await textsOf('#backends > li');
    expect(cpu).toMatch(TIMES);
    expect(cpu).toContain('one thread');
    expect(webgpu).toBe(`WebGPU cannot start ${MARKUP}`);
    expect(webgl).toMatch(/^WebGL cannot start .*WebGL 2/);

    // The second click is on Stop.
    await page.getByText('Run again').evaluate((button) => [button.click(), button.click()]);
    await settled('coffee.png');
    expect((await textsOf('#backends > li'))[2]).toBe('WebGL Stopped');

    await runSuite('webgpu', '');
    await shows('#suite-verdict', `WebGPU cannot start ${MARKUP}`);
  });

  test('each backend is timed and compared, and the suite gives its reports', async () => {
    await visit({ model: process.env.FULL_SIZE ? undefined : modelWith('Mul') });
    for (const card of (await textsOf('#backends > li')).slice(1)) {
      expect(card).toMatch(/^WebG\w+ software .*swiftshader.* Agrees with CPU: same boxes/i);
      expect(card).toMatch(TIMES);
    }

    await runSuite('webgpu', 'neg/values, abs/values/float32');
    await shows('#suite-verdict', 'WebGPU passed every case');
    const report = JSON.parse(await download('Download as JSON'));
    expect(report).toMatchObject({ backend: 'webgpu', ok: true, software: true, runs: 2 });
    expect(new Set(report.cases.map(({ op }) => op))).toEqual(new Set(['neg', 'abs']));
    expect(await download('Download the report')).toContain(report.device);

    await runSuite('cpu', '');
    await shows('#suite-counts', 'passed');
    // The button has the focus, and now stops the run.
    await page.keyboard.press('Space');
    await shows('#suite-verdict', 'CPU passed the cases that ran');
    const stopped = JSON.parse(await download('Download as JSON'));
    expect(stopped.notRun).toBeGreaterThan(1000);
    expect(stopped.counts.passed).toBeGreaterThan(0);
  });

  test('a photo is chosen, dropped or pasted, and what is no photo changes nothing', async () => {
    const viewport = { width: 320, height: 640 };
    await visit({ model: modelWith('Mul'), prelude: NO_WEBGPU + NO_WEBGL, viewport, colorScheme: 'dark' });
    await hand('drop', png('night.png', 3, 2, 0));
    await settled('night.png');
    expect(await page.innerText('#found')).toContain('None of the 80 kinds');
    await hand('paste', png('wide.png', 4100, 1, 9));
    await settled('wide.png');
    expect(await page.locator('canvas').getAttribute('width')).toBe('2048');

    const opened = page.waitForEvent('filechooser');
    await page.getByText('Choose a photo').press('Enter');
    await (await opened).setFiles(png(MARKUP.replace('/', ''), 200, 400, 200));
    await settled(MARKUP.replace('/', ''));
    const [photo, box] = await Promise.all(
      ['canvas', '.box'].map((each) => page.locator(each).boundingBox()),
    );
    const shares = [
      (box.x - photo.x) / photo.width,
      box.width / photo.width,
      (box.y - photo.y) / photo.height,
    ];
    expect(shares).toEqual([0.25, 0.5, 0.5].map((share) => expect.closeTo(share)));

    const cut = png('', 40, 40, 1).buffer.subarray(0, 30);
    for (const [name, mimeType, buffer, problem] of [
      ['nothing.png', 'image/png', Buffer.of(), 'is empty'],
      ['cut.png', 'image/png', cut, 'is damaged'],
      [MARKUP, 'text/html', Buffer.from(MARKUP), 'is not a photo'],
    ]) {
      await hand('drop', { name, mimeType, buffer });
      await shows('[role=alert]', `“${name}” ${problem}`);
    }
    expect(await textsOf('.chip')).toEqual(['cat 75%']);
  });

  test("markup in a model, a device's name and an error stays text, in the report too", async () => {
    await visit({ model: modelWith(MARKUP), prelude: NO_WEBGPU + ODD_WEBGL });
    const [cpu, , webgl] = await textsOf('#backends > li');
    expect(cpu).toMatch(/^CPU failed/);
    expect(cpu).toContain(MARKUP);
    expect(webgl).toContain(`WebGL failed ${MARKUP}`);
    expect(await page.innerText('#found')).toBe('No backend could run the model.');

    await runSuite('webgl', MARKUP.replaceAll(' ', ''));
    await shows('#suite-verdict', `No case's address starts with '${MARKUP.replaceAll(' ', '')}'`);
    await runSuite('webgl', 'neg/values/float32');
    await shows('#suite-verdict', 'WebGL failed 1 of');
    await page.locator('summary').click();
    expect(await page.innerText('#suite-failures')).toContain(MARKUP);

    const report = await browser.newPage();
    await report.setContent(await download('Download the report'));
    expect(await report.locator('img, #injected').count()).toBe(0);
    for (const part of ['li', 'pre']) expect(await report.textContent(part)).toContain(MARKUP);
    await report.close();
  });
});
