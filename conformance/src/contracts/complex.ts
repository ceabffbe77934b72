import * as tf from '@isotensor/core';
import type { Case } from '../case';
import { contracts, expectEqual, expectError, expectValues } from './contract';

function counts(): number[] {
  const { numTensors, numDataBuffers, numBytes } = tf.memory();
  return [numTensors, numDataBuffers, numBytes];
}

function expectGrowth<T>(what: string, expected: number[], step: () => T): T {
  const before = counts();
  const result = step();
  expectEqual(
    `Tensors, buffers and bytes added by ${what}`,
    counts().map((count, i) => count - before[i]),
    expected,
  );
  return result;
}

export const complexContracts: Case[] = contracts('complex', {
  'data interleaves the parts': () => expectValues('data()', tf.complex([1, 2], [3, 4]), [1, 3, 2, 4]),

  'unequal shapes are named'() {
    const message = 'real and imag shapes, 2 and 3, must match in call to tf.complex()';
    expectError('Parts of 2 and 3 elements', () => tf.complex([1, 2], [1, 2, 3]), message);
  },

  'it owns one clone of each part'() {
    const [re, im] = [tf.tensor([1, 2]), tf.tensor([3, 4])];
    const z = expectGrowth('complex of tensors', [3, 1, 0], () => tf.complex(re, im));
    expectGrowth('complex of arrays', [3, 3, 24], () => tf.complex([1, 2, 3], [4, 5, 6]));
    tf.dispose([re, im]);
    return expectValues('After its parts are disposed', z, [1, 3, 2, 4]);
  },

  'a sum is one new complex tensor'() {
    const z = tf.complex([1, 2], [3, 4]);
    return expectValues(
      'The sum',
      expectGrowth('add', [3, 3, 16], () => tf.add(z, z)),
      [2, 6, 4, 8],
    );
  },

  'views share its parts, and the last one frees them'() {
    const views = {
      real: tf.real,
      imag: tf.imag,
      clone: tf.clone,
      reshape: (z: tf.Tensor) => tf.reshape(z, [2, 1]),
    };
    expectGrowth('making and disposing it and its views', [0, 0, 0], () => {
      const z = tf.complex([1, 2], [3, 4]);
      const made = Object.entries(views).map(([name, view]) => expectGrowth(name, [1, 0, 0], () => view(z)));
      tf.dispose([z, ...made]);
    });
  },
});
