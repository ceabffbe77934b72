import * as tf from '@isotensor/core';
import { param, portable } from '@isotensor/kernels';
import { canRun } from '../../../tools/test/software-gpus';
import { firstDifference, valuesOn } from '../../kernels/test/language/devices';
import { testOperations, testRandomPrograms } from '../../kernels/test/language/shaders';
import { coordinatesOf } from '../src/texels/source';
import { LIKE_HARDWARE, registerDevice } from './devices';

(canRun('webgl') ? describe : describe.skip)('GLSL', () => {
  beforeAll(() => registerDevice('hardware', LIKE_HARDWARE));
  afterAll(() => ['hardware', 'webgl'].forEach(tf.removeBackend));

  testOperations('hardware');
  testRandomPrograms('hardware', 12);

  test('the coordinates of an index are exact up to the largest tensor', () => {
    const sizes = [1, 2, 3, 7, 255, 4097, 65_537, 2 ** 24 + 1, 2 ** 29 - 1];
    const pairs = sizes.flatMap((size) =>
      [1, 2 ** 12, 2 ** 24, 2 ** 27 + 12_345, 2 ** 29].flatMap((near) =>
        [-1, 0, 1].map((step) => [Math.ceil(near / size) * size + step, size]),
      ),
    );
    const rows = portable(
      'rows',
      { x: param.intTensor },
      ({ x }, { at: [i] }) => coordinatesOf(x.at(i, 0), [x.at(i, 1)])[0],
    );
    const found = valuesOn('webgl', () =>
      rows({ shape: [pairs.length], dtype: 'int32' }, { x: tf.tensor(pairs, undefined, 'int32') }),
    );
    expect(found).toEqual(pairs.map(([index, size]) => Math.floor(index / size)));
  });

  test('our division is correctly rounded, so that a whole quotient is whole', () => {
    const scrambled = (seed) => {
      const bits = Int32Array.from({ length: 1 << 16 }, (_, i) => Math.imul(i + seed, 0x9e3779b1) ^ (i << 7));
      return new Float32Array(bits.buffer);
    };
    const flushed = (x) => (Math.abs(x) < 2 ** -126 ? 0 * x : x);
    const [a, b] = [scrambled(1), scrambled(1 << 20).reverse()];
    for (let i = 0; i < 4096; i++) [a[i], b[i]] = [((i % 64) + 1) * ((i >> 6) + 1), (i % 64) + 1];
    const expected = Array.from(a, (x, i) => flushed(Math.fround(flushed(x) / flushed(b[i]))));
    expect(
      firstDifference(
        valuesOn('hardware', () => tf.div(a, b)),
        expected,
      ),
    ).toBeUndefined();
  });
});
