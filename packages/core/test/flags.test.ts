import * as tf from '@isotensor/core';

test('a flag keeps its value, and one that was never set has none', () => {
  tf.env().set('WEBGL_PACK', false);
  expect([tf.env().get('WEBGL_PACK'), tf.env().get('constructor')]).toEqual([false, undefined]);
});

test('DEBUG switches the debug mode', () => {
  tf.env().set('DEBUG', true);
  expect(tf.debugInfo().liveTensors).toEqual([]);
  tf.env().set('DEBUG', false);
  expect(() => tf.debugInfo()).toThrow(/enableDebugMode/);
});
