import { evaluate, printedBy } from './built';

/** Where TensorFlow.js 4.22 cannot train, or is wrong. Finite differences judge our gradient there. */
const THEIR_FAULTS = {
  'thresholdedReLU {"theta":0.1} on 4,3': 'it has no gradient of greater',
  'masking {} on 4,3': 'it has no gradient of any',
  'conv3dTranspose {"filters":2,"kernelSize":2} on 3,4,4,2': 'it has no gradient of this',
  'upSampling2d {} on 5,4,2': 'its gradient is wrong for all but the first image of a batch',
  'upSampling2d {"interpolation":"bilinear"} on 5,4,2': 'its gradient swaps height and width',
  'batchNormalization {"axis":1} on 4,3': 'it broadcasts only along the last axis',
  'batchNormalization {"axis":1} on 5,4,2': 'it broadcasts only along the last axis',
};

const [ours, real] = ['ours', 'real'].map((library) => printedBy('every-layer.cjs', library));
const near = (value) => (Array.isArray(value) ? value.map((x) => expect.closeTo(x, 4)) : value);

// Its Adadelta is plain SGD: see docs/gradients.md.
test.each(Object.keys(real).filter((title) => !(title in THEIR_FAULTS) && title !== 'adadelta'))(
  '%s computes and trains as on TensorFlow.js',
  (title) => {
    const { shape, output, trained } = real[title];
    expect(output.length).toBeGreaterThan(0);
    expect(ours[title]).toMatchObject({ output: near(output), ...(shape && { shape }) });
    expect(ours[title].trained).toEqual(near(trained));
  },
);

test.each(Object.keys(THEIR_FAULTS))('%s follows its true gradient', (title) => {
  expect(ours[title].shape).toEqual(real[title].shape);
  expect(ours[title].slope).toBeCloseTo(1, 1);
});

test('fitDataset trains from a CSV file and from a generator, and leaks nothing', () => {
  const { fromCsv, fromGenerator, leaked } = evaluate(`
    const file = require('node:path').join(fs.mkdtempSync(os.tmpdir() + '/isotensor-'), 'line.csv');
    fs.writeFileSync(file, 'x,y\\n-1,-1\\n1,3\\n');
    const csv = tf.data.csv('file://' + file, { columnConfigs: { y: { isLabel: true } } });
    const generator = tf.data.generator(function* () {
      for (const x of [-1, 1]) yield { xs: tf.tensor([x]), ys: tf.tensor([2 * x + 1]) };
    });
    async function fit(rows) {
      const model = tf.sequential({ layers: [tf.layers.dense({ inputShape: [1], units: 1 })] });
      model.compile({ optimizer: 'sgd', loss: 'meanSquaredError' });
      model.optimizer.setLearningRate(0.5);
      await model.fitDataset(rows.shuffle(2, 'seed').batch(2), { epochs: 2 });
      const line = model.getWeights().map((weight) => weight.dataSync()[0]);
      model.dispose();
      return line;
    }
    const fromCsv = await fit(csv.map(({ xs, ys }) => ({ xs: [xs.x], ys: [ys.y] })));
    const fromGenerator = await fit(generator);
    fs.rmSync(require('node:path').dirname(file), { recursive: true });
    return { fromCsv, fromGenerator, leaked: tf.memory().numTensors };`);
  expect({ fromCsv, fromGenerator, leaked }).toEqual({
    fromCsv: near([2, 1]),
    fromGenerator: near([2, 1]),
    leaked: 0,
  });
});
