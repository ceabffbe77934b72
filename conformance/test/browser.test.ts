import path from 'node:path';
import { runInNewContext } from 'node:vm';
import { buildSync } from 'esbuild';

const PAGE = `
  import '@isotensor/backend-cpu';
  import { renderHtml, runConformance } from '@isotensor/conformance';
  globalThis.finished = runConformance('cpu', { only: ['tanh/', 'complex/'], runs: 4 })
    .then((report) => ({ ...report, html: renderHtml([report]) }));`;

test("the built suite bundles for browsers, and runs with none of Node's globals", async () => {
  const stdin = { contents: PAGE, resolveDir: path.join(__dirname, '..') };
  const [{ text }] = buildSync({
    stdin,
    bundle: true,
    platform: 'browser',
    tsconfigRaw: {},
    write: false,
  }).outputFiles;
  const window = { console, performance, setTimeout, clearTimeout, TextDecoder, TextEncoder, navigator: {} };
  runInNewContext(text, window);
  const { ok, counts, html } = await window.finished;
  expect(counts.passed).toBeGreaterThan(10);
  expect(ok).toBe(true);
  expect(html).toContain('<th>tanh</th>');
});
