// The conformance suite holds only valid UTF-8. String tensors hold any bytes.
import '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';

const ofBytes = (bytes) => tf.tensor([Uint8Array.from(bytes)], [1], 'string');
const bytesOf = async (x) => (await x.bytes()).map((text) => [...text]);

test('an empty delimiter splits a character into its bytes, and n-grams join them again', async () => {
  const { values } = tf.string.stringSplit(['数'], '');
  expect(await bytesOf(values)).toEqual([[0xe6], [0x95], [0xb0]]);
  expect(tf.string.stringNGrams(values, [0, 3], '', [3], '', '', 0, false).nGrams.arraySync()).toEqual([
    '数',
  ]);
});

test('different invalid bytes have different hashes', () => {
  const [a, b] = [0xfe, 0xff].map(
    (byte) => tf.string.stringToHashBucketFast(ofBytes([byte]), 2 ** 31).dataSync()[0],
  );
  expect(a).not.toBe(b);
});

test('a pattern matches whole characters, and may have a loose brace', () => {
  expect(tf.string.staticRegexReplace(['😀a'], '^.', '').arraySync()).toEqual(['a']);
  expect(tf.string.staticRegexReplace(['a{'], 'a{', '-').arraySync()).toEqual(['-']);
});

test('an empty list counts as one of strings', () => {
  expect(tf.string.stringSplit([], ' ').shape.arraySync()).toEqual([0, 0]);
});
