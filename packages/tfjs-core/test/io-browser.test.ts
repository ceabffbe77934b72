// The stores of a browser, shared with the real TensorFlow.js, which runs in a frame of the same page.
import path from 'node:path';
import { runInChromium } from '../../../tools/src/browser/chromium';
import { canRun } from '../../../tools/test/software-gpus';

const code = `
  import { io } from '@isotensor/tfjs-core';

  async function realTensorFlow() {
    const frame = document.body.appendChild(document.createElement('iframe')).contentWindow;
    for (const name of ['core', 'backend-cpu', 'layers']) {
      frame.eval(await (await fetch('/real/tfjs-' + name + '/dist/tf-' + name + '.min.js')).text());
    }
    return frame.tf;
  }

  const failure = (promise) => promise.then(() => 'no error', (error) => error.message);
  const withoutDates = (value) => JSON.stringify(value).replace(/\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z/g, '');

  function downloadsOf(save) {
    const files = [];
    HTMLAnchorElement.prototype.dispatchEvent = function () {
      files.push(fetch(this.href).then(async (response) => new File([await response.blob()], this.download)));
    };
    return save().then(() => Promise.all(files));
  }

  export default async () => {
    const real = await realTensorFlow();
    const model = real.sequential({ layers: [real.layers.dense({ units: 2, inputShape: [3] })] });
    model.setUserDefinedMetadata(frames[0].JSON.parse('{"labels": ["a", "é"]}'));
    model.compile({ optimizer: 'adam', loss: 'meanSquaredError' });
    const summary = (some) =>
      JSON.stringify([some.predict(real.ones([1, 3])).arraySync(), some.getUserDefinedMetadata(), some.loss]);
    const isSame = async (source) => summary(await real.loadLayersModel(source)) === summary(model);
    const results = {};

    // We make the database, and TensorFlow.js then uses it.
    results.atFirst = await io.listModels();
    for (const scheme of ['localstorage://', 'indexeddb://']) {
      const [theirs, ours] = [scheme + 'their/model', scheme + 'our/model'];
      await model.save(theirs, { includeOptimizer: true });
      await io.copyModel(theirs, ours);
      const [listed, listedByThem] = [await io.listModels(), await real.io.listModels()];
      results[scheme] = {
        theyReadOurCopy: await isSame(ours),
        listsAgree: JSON.stringify(listed) === JSON.stringify(listedByThem),
        sizesAgree: withoutDates(listed[theirs]) === withoutDates(listed[ours]),
        missing: await failure(io.removeModel(scheme + 'none')),
      };
    }
    const texts = (name) => Object.entries(localStorage).filter(([key]) => key.includes(name)).sort();
    results.sameTexts = withoutDates(texts('/their/')).replaceAll('their', 'our') === withoutDates(texts('/our/'));

    const artifacts = await io.getLoadHandlers('indexeddb://our/model')[0].load();
    const saveTo = (url, changes) => io.getSaveHandlers(url)[0].save({ ...artifacts, ...changes });
    results.failedSaves = [
      await failure(saveTo('localstorage://our/model', { weightData: new ArrayBuffer(2 ** 23) })),
      await failure(saveTo('indexeddb://our/model', { signature: () => 0 })),
    ];
    results.keptAfterFailures = [await isSame('localstorage://our/model'), await isSame('indexeddb://our/model')];

    const files = await downloadsOf(() => saveTo('downloads://mine'));
    results.downloads = [files.map(({ name }) => name), await isSame(real.io.browserFiles(files))];

    await io.moveModel('localstorage://our/model', 'indexeddb://moved');
    await io.removeModel('indexeddb://their/model');
    await real.io.removeModel('indexeddb://our/model');
    results.atLast = [Object.keys(await real.io.listModels()), localStorage.length, await isSame('indexeddb://moved')];
    return results;
  };`;

(canRun('chromium') ? test : test.skip)('each library opens what the other stored', async () => {
  const folders = { real: path.join(__dirname, '../../../node_modules/@tensorflow') };
  const agreed = (scheme) => ({
    theyReadOurCopy: true,
    listsAgree: true,
    sizesAgree: true,
    missing: `there is no model at ${scheme}none`,
  });
  expect(await runInChromium({ code }, { folders, onConsole: () => {} })).toEqual({
    atFirst: {},
    'localstorage://': agreed('localstorage://'),
    'indexeddb://': agreed('indexeddb://'),
    sameTexts: true,
    failedSaves: [expect.stringContaining('has no room'), expect.stringContaining('could not be cloned')],
    keptAfterFailures: [true, true],
    downloads: [['mine.json', 'mine.weights.bin'], true],
    atLast: [['localstorage://their/model', 'indexeddb://moved'], 5, true],
  });
});
