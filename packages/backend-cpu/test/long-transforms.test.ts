// Lengths at which the conformance suite's reference would take too long.
import '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';

test.each([131_071, 2 * 65_521, 3 ** 11, 2 ** 18])(
  'an impulse of length %d has an accurate spectrum',
  (length) => {
    const delay = 54_321;
    const impulse = new Float32Array(length).fill(1, delay, delay + 1);
    const spectrum = tf.tidy(() => tf.rfft(impulse).dataSync());
    let worst = 0;
    for (let k = 0; 2 * k < spectrum.length; k++) {
      const angle = (-2 * Math.PI * ((k * delay) % length)) / length;
      worst = Math.max(
        worst,
        Math.hypot(spectrum[2 * k] - Math.cos(angle), spectrum[2 * k + 1] - Math.sin(angle)),
      );
    }
    expect(spectrum).toHaveLength(2 * (Math.floor(length / 2) + 1));
    expect(worst).toBeLessThan(16 * 2 ** -23);
  },
);

test('enclosingPowerOfTwo is exact at and around a power of two', () => {
  const values = [0, 1, 3, 2 ** 29 - 1, 2 ** 29, 2 ** 29 + 1];
  expect(values.map(tf.enclosingPowerOfTwo)).toEqual([0, 1, 4, 2 ** 29, 2 ** 29, 2 ** 30]);
});
