import * as tf from '@isotensor/core';
import { opCategories } from '@isotensor/models';
import { constant, evaluate, node, placeholder, toTensor, Typed } from '../graph-builder';

/** Several outputs. */
export const outputs = (...values) => new Typed('several', values);

export function described(tensor) {
  return { dtype: tensor.dtype, shape: tensor.shape, values: [...tensor.dataSync()] };
}

export function expectation(value) {
  const found = tf.tidy(() => described(toTensor(value)));
  const near = (item) => (typeof item === 'number' && Number.isFinite(item) ? expect.closeTo(item, 4) : item);
  return { ...found, values: found.values.map(near) };
}

/** Runs a node twice: with its inputs as constants, which are folded, and with all of them fed. */
async function check(op, inputs, attrs, expected) {
  const names = inputs.map((_, i) => `in${i}`);
  const wanted = (expected?.dtype === 'several' ? expected.values : [expected]).map(expectation);
  const fetches = wanted.map((_, i) => `y:${i}`);
  const y = node('y', op, names.join(' '), attrs);
  const constants = names.map((name, i) => constant(name, inputs[i]));
  const placeholders = names.map((name, i) =>
    placeholder(
      name,
      tf.tidy(() => toTensor(inputs[i]).dtype),
    ),
  );
  const feeds = Object.fromEntries(names.map((name, i) => [name, inputs[i]]));
  expect(Object.values(await evaluate([...constants, y], {}, fetches, described))).toEqual(wanted);
  expect(Object.values(await evaluate([...placeholders, y], feeds, fetches, described))).toEqual(wanted);
  expect(tf.memory().numTensors).toBe(0);
}

/**
 * Tests the rows of a category.
 * @param cases each is `[ops, inputs, expected, attributes?]`.
 * @param elsewhere the ops that have tests of their own.
 */
export function describeRows(category, cases, elsewhere = '') {
  describe(category, () => {
    const single = cases.flatMap(([ops, inputs, expected, attrs = {}]) =>
      ops.split(' ').map((op) => [op, attrs, inputs, expected]),
    );
    test.each(single)('%s %j', (op, attrs, inputs, expected) => check(op, inputs, attrs, expected));

    test('every row has a case', () => {
      const tested = new Set([...single.map(([op]) => op), ...elsewhere.split(' ')]);
      expect(opCategories[category].map((row) => row.tfOpName).filter((op) => !tested.has(op))).toEqual([]);
    });
  });
}

/** The rows of `control` that need functions. */
export const FUNCTIONAL_OPS =
  'PartitionedCall StatefulPartitionedCall If StatelessIf Case StatelessCase While StatelessWhile ToBool FakeParam'.split(
    ' ',
  );
