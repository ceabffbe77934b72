/* global expect, jest, test */
const TIME_LIMIT = 600_000;
const GRAPH = `node { name: "x" op: "Placeholder" attr { key: "dtype" value { type: DT_FLOAT } } }
  node { name: "y" op: "Square" input: "x" }`;

async function expectToCompute() {
  const tf = require('@isotensor/core');
  require('@isotensor/backend-cpu');
  const gradient = tf.grad((x) => x.square())(new Float32Array([1, 2]));
  expect(await gradient.data()).toEqual(new Float32Array([2, 4]));
  expect(tf.matMul(tf.ones([256, 256]), tf.ones([256, 256])).dataSync()[0]).toBe(256);
}

module.exports = (entries) => {
  test(
    'loads every entry, and computes',
    async () => {
      await expectToCompute();
      for (const entry of entries) require(entry);
      const tf = require('@isotensor/core');
      expect(tf.tensor(['é']).arraySync()).toEqual(['é']);
      const model = await require('@isotensor/models').loadModel({ 'graph.pbtxt': GRAPH });
      expect((await model.run({ x: tf.scalar(3) })).y.arraySync()).toBe(9);
    },
    TIME_LIMIT,
  );

  test(
    'a fresh module registry is no second copy',
    async () => {
      const warn = jest.spyOn(console, 'warn');
      jest.resetModules();
      await expectToCompute();
      expect(warn).not.toHaveBeenCalled();
    },
    TIME_LIMIT,
  );
};
