import '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';

const COUNT = 40_000;

/** Evenly spread over all bit patterns, and as many again over the sizes where results change most. */
function sweep(seed) {
  const bits = Uint32Array.from({ length: COUNT }, (_, i) => Math.imul(i + seed, 0x9e3779b1));
  const anywhere = new Float32Array(bits.buffer);
  const ordinary = Array.from(bits, (word, i) => (word / 2 ** 31 - 1) * [1, 2, 10, 110][i % 4]);
  return Float32Array.from([...anywhere, ...ordinary, 0, -0, 1, -1, Infinity, -Infinity]);
}

function errorInUlp(found, wanted) {
  if (Object.is(found, Math.fround(wanted))) return 0;
  if (!Number.isFinite(found) || !Number.isFinite(wanted) || wanted === 0) return Infinity;
  return Math.abs(found - wanted) / 2 ** Math.max(Math.floor(Math.log2(Math.abs(wanted))) - 23, -149);
}

function worstError(op, reference, ...operands) {
  const results = tf.tidy(() => op(...operands).dataSync());
  const errors = results.map((found, i) =>
    errorInUlp(found, reference(...operands.map((values) => values[i]))),
  );
  return errors.reduce((a, b) => Math.max(a, b));
}

const OTHER_REFERENCES = {
  sigmoid: (x) => 1 / (1 + Math.exp(-x)),
  softplus: (x) => Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x))),
};

test.each(
  Object.entries({
    ...{ exp: 1.5, expm1: 2, log: 1.5, log1p: 2, sigmoid: 4, softplus: 4 },
    ...{ sin: 1.5, cos: 1.5, tan: 2, asin: 3, acos: 2, atan: 2 },
    ...{ sinh: 2, cosh: 2, tanh: 4, asinh: 3, acosh: 3, atanh: 3 },
  }),
)('%s is within %d ULP over the whole float range', (name, bound) => {
  expect(worstError(tf[name], OTHER_REFERENCES[name] ?? Math[name], sweep(1))).toBeLessThanOrEqual(bound);
});

test('atan2 is within 3 ULP', () => {
  expect(worstError(tf.atan2, Math.atan2, sweep(1), sweep(7777))).toBeLessThanOrEqual(3);
});

test('pow is within 5 ULP for results from the subnormal to the largest', () => {
  const bases = sweep(1).filter((x) => x > 0 && x !== 1 && x < Infinity);
  const exponents = bases.map((x, i) => ((i % 1930) / 10 - 104.5) / Math.log(x));
  expect(worstError(tf.pow, Math.pow, bases, exponents)).toBeLessThanOrEqual(5);
});

test('pow gives whole powers exactly where a float holds them', () => {
  const pairs = [];
  for (let base = -60; base <= 60; base++) {
    for (let n = 0, power = 1; n < 25 && Math.abs(power) <= 2 ** 24; n++, power *= base)
      pairs.push([base, n, power]);
  }
  const [bases, exponents, powers] = [0, 1, 2].map((column) => pairs.map((pair) => pair[column]));
  expect(tf.tidy(() => tf.pow(bases, exponents).arraySync())).toEqual(powers);
});

test('mod is exact however far apart its operands are', () => {
  const [a, b] = [sweep(1).map(Math.abs), sweep(7777).map(Math.abs)];
  const remainders = tf.tidy(() => tf.mod(a, b).dataSync());
  expect(remainders.findIndex((found, i) => !Object.is(found, a[i] % b[i]))).toBe(-1);
});

test('tanh is odd, and stays within ±1 while it saturates', () => {
  const x = Float32Array.from({ length: COUNT }, (_, i) => (i * 11) / COUNT);
  const [right, left] = tf.tidy(() => [tf.tanh(x).dataSync(), tf.tanh(tf.neg(x)).dataSync()]);
  expect(right.reduce((a, b) => Math.max(a, b))).toBe(1);
  expect(left.findIndex((value, i) => value !== -right[i])).toBe(-1);
});
