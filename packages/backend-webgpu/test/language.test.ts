import * as tf from '@isotensor/core';
import '@isotensor/backend-webgpu';
import { canRun } from '../../../tools/test/software-gpus';
import { valuesOn } from '../../kernels/test/language/devices';
import { testOperations, testRandomPrograms } from '../../kernels/test/language/shaders';
import { ON_FLOATS, opaque } from '../src/wgsl/floats';

(canRun('webgpu') ? describe : describe.skip)('WGSL', () => {
  // It is left running, as in a user's tests, which must neither keep Jest alive nor upset the next file.
  beforeAll(async () => expect(await tf.setBackend('webgpu')).toBe(true));

  testOperations('webgpu');
  testRandomPrograms('webgpu', 30);

  test('floorDiv of multiples is right on a GPU that multiplies by the reciprocal', () => {
    const { div } = ON_FLOATS;
    ON_FLOATS.div = ([a, b]) => `${a} * ${opaque(`bitcast<i32>(1 / ${b})`)}`;
    const countWrong = (divide) => () => {
      const [divisors, factors] = [tf.range(1, 100).reshape([-1, 1]), tf.range(-100, 100)];
      return divide(divisors.mul(factors), divisors).notEqual(factors).sum();
    };
    const [[quotients], [floors]] = [tf.div, tf.floorDiv].map((divide) =>
      valuesOn('webgpu', countWrong(divide)),
    );
    ON_FLOATS.div = div;
    expect(quotients).toBeGreaterThan(0);
    expect(floors).toBe(0);
  });
});
