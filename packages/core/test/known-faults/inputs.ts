// A float32 tensor of fixed, irregular multiples of 0.25 in [-2.75, 2.75]; `seed` shifts the pattern.
export const data = (tf, shape, seed = 0) =>
  tf.tensor(
    Array.from({ length: shape.reduce((a, b) => a * b, 1) }, (_, i) => ((((i + seed) * 7) % 23) - 11) / 4),
    shape,
  );
export const ints = (tf, values) => tf.tensor(values, undefined, 'int32');
export const complex = (tf, shape, seed = 0) => tf.complex(data(tf, shape, seed), data(tf, shape, seed + 5));
// The gradient of f at x, for an uneven upstream gradient of f's output shape.
export const pullBack = (tf, f, x, outputShape) => tf.grad(f)(x, data(tf, outputShape, 9));
// How far f moves the counts [numTensors, numBytes].
export const growth = (tf, f) => {
  const before = tf.memory();
  f();
  const after = tf.memory();
  return [after.numTensors - before.numTensors, after.numBytes - before.numBytes];
};
export const mustThrow = (f) => {
  try {
    f();
  } catch {
    return;
  }
  throw new Error('the inner call should have thrown');
};
