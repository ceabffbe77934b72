// The sources that only a browser has, in Chromium.
import path from 'node:path';
import { runInChromium } from '../../../tools/src/browser/chromium';
import { canRun } from '../../../tools/test/software-gpus';
import { writtenByTensorFlow } from './model-files';

const code = `
  import * as tf from '@isotensor/core';
  import '@isotensor/backend-cpu';
  import { loadModel } from '@isotensor/models';

  export default async (paths) => {
    const picked = new DataTransfer();
    for (const path of paths) {
      const blob = await (await fetch('/models/sharded/' + path)).blob();
      picked.items.add(new File([blob], path.split('/').pop()));
    }
    const graph = 'node { name: "keys" op: "Placeholder" } node { name: "found" op: "Identity" input: "keys" }';
    const sources = ['models/sharded', picked.files, URL.createObjectURL(new Blob([graph])), 'models/absent.pb'];
    const results = [];
    for (const source of sources) {
      try {
        const model = await loadModel(source);
        const { found } = await model.run({ keys: tf.tensor(['b']) });
        results.push(await found.array());
      } catch (error) {
        results.push(error.message);
      }
    }
    return results;
  };`;

(canRun('chromium') ? test : test.skip)('loads from a relative URL, a FileList and a blob: URL', async () => {
  const argument = Object.keys(writtenByTensorFlow('sharded'));
  const folders = { models: path.join(__dirname, 'saved-models') };
  expect(await runInChromium({ code }, { argument, folders, onConsole: () => {} })).toEqual([
    [2.5],
    [2.5],
    ['b'],
    expect.stringContaining('/models/absent.pb: the server answered HTTP 404'),
  ]);
});
