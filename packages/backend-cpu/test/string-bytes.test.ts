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

test('a replacement leaves invalid bytes as they are, and sees the characters between them', async () => {
  const kept = [0xff, 0x80, 0xef, 0xbf, 0xbd, 0xf0, 0x9f, 0x92, 0x80, 0xe6];
  const replaced = tf.string.staticRegexReplace(ofBytes([...kept, 0xc3, 0xab, 0xc3]), 'ë', 'e');
  expect(await bytesOf(replaced)).toEqual([[...kept, 0x65, 0xc3]]);
});

test('an empty list counts as one of strings', () => {
  expect(tf.string.stringSplit([], ' ').shape.arraySync()).toEqual([0, 0]);
});
