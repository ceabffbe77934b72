// Runs one op of Paddle in each of the surroundings that its lowering tells apart.
import { inspect } from 'node:util';
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { loadModel } from '@isotensor/models';
import { op, paddleFiles } from './paddle-files';

export const int = (values) => tf.tensor(values, undefined, 'int32');
/** The variables of a slot that has several. */
export const several = (...items) => ({ items });
export const counting = (...shape) => tf.reshape(tf.range(0, tf.util.sizeFromShape(shape)), shape);
export const uneven = (...shape) => tf.sin(tf.mul(counting(...shape), 1.7 + shape.length));

const asTensor = (value) => (value instanceof tf.Tensor ? value : tf.tensor(value));

function named(slots) {
  const tensors = {};
  const names = Object.entries(slots).map(([slot, value]) => [
    slot,
    (value.items ?? [value]).map((item, i) => ((tensors[`${slot}_${i}`] = asTensor(item)), `${slot}_${i}`)),
  ]);
  return { tensors, names: Object.fromEntries(names) };
}

const isImage = (x) => x.rank === 4 && x.dtype === 'float32';
const pick = (tensors, keep) => Object.fromEntries(Object.entries(tensors).filter((_, i) => keep(i)));

/** As a test's title and body. `expected` is by slot, or else is that of `Out`. */
export function opCase(type, inputs, attrs, expected) {
  const body = async () => {
    const bySlot = Object.getPrototypeOf(expected) === Object.prototype && !expected.items;
    const given = named(inputs);
    const wanted = named(bySlot ? expected : { Out: expected });
    const outputs = Object.fromEntries(
      Object.entries(wanted.names).map(([slot, names]) => [slot, names.map((name) => `y/${name}`)]),
    );
    const fetches = Object.values(outputs).flat();
    const [first, others] = [pick(given.tensors, (i) => i === 0), pick(given.tensors, (i) => i > 0)];
    const afterPool = (fed) =>
      Object.keys(fed)
        .filter((name) => isImage(fed[name]))
        .map((name) => op('pool2d', { X: name }, name, { ksize: [1, 1] }));
    const surroundings = {
      'fed, with nothing declared': { fed: given.tensors },
      'fed, after pools': { fed: given.tensors, declared: given.tensors, before: afterPool(given.tensors) },
      'with parameters': { fed: first, declared: first, parameters: others },
      'with parameters, after a pool': {
        fed: first,
        declared: first,
        parameters: others,
        before: afterPool(first),
      },
    };
    for (const [where, { fed, before = [], ...rest }] of Object.entries(surroundings)) {
      const ops = [...before, op(type, given.names, outputs, attrs)];
      const files = paddleFiles({ feeds: Object.keys(fed), ops, fetches, ...rest });
      const { numTensors } = tf.memory();
      const model = await loadModel(files);
      const results = await model.run(fed);
      for (const [name, tensor] of Object.entries(wanted.tensors)) {
        const found = results[`y/${name}`];
        const values = [...tensor.dataSync()];
        const isNear = (value, i) => Math.abs(value - values[i]) <= 2e-5 * (1 + Math.abs(value));
        const rounded = [...found.dataSync()].map((value, i) => (isNear(value, i) ? values[i] : value));
        expect([where, name, found.dtype, found.shape, rounded]).toEqual([
          where,
          name,
          tensor.dtype,
          tensor.shape,
          values,
        ]);
      }
      tf.dispose(results);
      model.dispose();
      expect(tf.memory().numTensors).toBe(numTensors);
    }
  };
  return { type, title: `${type} ${Object.keys(inputs)} ${inspect(attrs, { breakLength: Infinity })}`, body };
}

/** A tensor whose elements a function of their coordinates gives. */
export function tabulate(shape, valueAt) {
  const build = (at) =>
    at.length === shape.length
      ? valueAt(...at)
      : Array.from({ length: shape[at.length] }, (_, i) => build([...at, i]));
  return tf.tensor(build([]));
}

export function sumOver(count, term) {
  return Array.from({ length: count }, (_, i) => term(i)).reduce((sum, value) => sum + value, 0);
}
