import '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';
import { select, uint } from '../src/language';
import { keyOf, philox } from '../src/ops/random/philox';
import { param, portable } from '../src/portable';

beforeEach(() => tf.engine().startScope());
afterEach(() => tf.engine().endScope());

describe('the generator', () => {
  const block = portable(
    'philox',
    { counter: param.ints, key: param.ints },
    ({ counter, key }, { at: [i] }) => {
      const [words, keyWords] = [counter, key].map((list) => list.map((word) => word.bitsAs('uint32')));
      return philox(words, keyWords)
        .reduce((chosen, word, position) => select(i.eq(position), word, chosen), uint(0))
        .bitsAs('int32');
    },
  );
  const parse = (hex) => hex.split(' ').map((word) => parseInt(word, 16) | 0);

  // The known answers that Random123 publishes for philox4x32 with 10 rounds.
  test.each([
    ['0 0 0 0', '0 0', '6627e8d5 e169c58d bc57ac4c 9b00dbd8'],
    ['ffffffff ffffffff ffffffff ffffffff', 'ffffffff ffffffff', '408f276d 41c83b0e a20bc7c6 6d5451fd'],
    ['243f6a88 85a308d3 13198a2e 03707344', 'a4093822 299f31d0', 'd16cfe09 94fdcceb 5001e420 24126ea1'],
  ])('gives the published words for the counter %s', (counter, key, answer) => {
    const words = block({ shape: [4], dtype: 'int32' }, { counter: parse(counter), key: parse(key) });
    expect([...words.dataSync()]).toEqual(parse(answer));
  });

  test('keys a seed by the FNV-1a hash of its text', () => {
    expect(keyOf('a')).toEqual(parse('8601ec8c af63dc4c'));
    expect(keyOf(12)).toEqual(keyOf('12'));
  });

  test('gives the same numbers for a seed in any shape, 0 too', () => {
    const flat = [...tf.randomNormal([12], 0, 1, 'float32', 0).dataSync()];
    expect([...tf.randomNormal([2, 3], 0, 1, 'float32', 0).dataSync()]).toEqual(flat.slice(0, 6));
  });

  test.each([
    ['randomUniform', () => tf.randomUniform([64])],
    ['randomUniformInt', () => tf.randomUniformInt([64], 0, 1000)],
    ['randomNormal', () => tf.randomNormal([64])],
    ['truncatedNormal', () => tf.truncatedNormal([64])],
    ['randomGamma', () => tf.randomGamma([64], 2)],
    ['multinomial', () => tf.multinomial([0, 0, 0], 64)],
    ['dropout', () => tf.dropout(tf.ones([64]), 0.5)],
  ])('%s draws afresh without a seed', (_, draw) => {
    expect([...draw().dataSync()]).not.toEqual([...draw().dataSync()]);
  });
});

describe('the distributions', () => {
  const COUNT = 100_000;
  const normalShare = (x) => tf.div(tf.add(tf.erf(tf.div(x, Math.SQRT2)), 1), 2);
  const tail = 0.022750132;

  test.each([
    ['uniform', () => tf.div(tf.add(tf.randomUniform([COUNT], -1, 3, 'float32', 1), 1), 4)],
    ['normal', () => normalShare(tf.div(tf.sub(tf.randomNormal([COUNT], 5, 2, 'float32', 1), 5), 2))],
    [
      'truncated normal',
      () => tf.div(tf.sub(normalShare(tf.truncatedNormal([COUNT], 0, 1, 'float32', 1)), tail), 1 - 2 * tail),
    ],
    ['gamma of shape 1/2', () => tf.erf(tf.sqrt(tf.randomGamma([COUNT], 0.5, 1, 'float32', 1)))],
    ['gamma of shape 1 and rate 4', () => tf.exp(tf.mul(tf.randomGamma([COUNT], 1, 4, 'float32', 1), -4))],
    [
      'gamma of shape 2',
      () => {
        const x = tf.randomGamma([COUNT], 2, 1, 'float32', 1);
        return tf.mul(tf.add(x, 1), tf.exp(tf.neg(x)));
      },
    ],
  ])('%s passes the Kolmogorov-Smirnov test at the 0.1% level', (_, shares) => {
    const sorted = shares().dataSync().sort();
    const gap = sorted.reduce((most, share, i) => Math.max(most, Math.abs(share - (i + 0.5) / COUNT)), 0);
    expect(gap).toBeLessThan(1.95 / Math.sqrt(COUNT));
  });

  const frequencies = (samples, outcomes) => [...tf.mean(tf.oneHot(samples, outcomes), 0).dataSync()];
  const near = (shares) => shares.map((share) => (share === 0 ? 0 : expect.closeTo(share, 2)));

  test('whole numbers are equally likely, and never the upper bound', () => {
    expect(frequencies(tf.randomUniformInt([COUNT], 0, 3, 1), 4)).toEqual(near([1 / 3, 1 / 3, 1 / 3, 0]));
  });

  test('multinomial follows the probabilities', () => {
    const shares = [0, 0.1, 0, 0.6, 0.3, 0];
    expect(frequencies(tf.multinomial(shares, COUNT, 1, true), 6)).toEqual(near(shares));
    expect(frequencies(tf.multinomial(shares.map(Math.log), COUNT, 1), 6)).toEqual(near(shares));
  });
});
