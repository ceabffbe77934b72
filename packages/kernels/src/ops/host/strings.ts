import { type Tensor, util } from '@isotensor/core';
import { fromValues, stringBytes } from '@isotensor/core/backend';
import {
  checkAmount,
  MAX_STRINGS,
  regexOf,
  StaticRegexReplace,
  StringNGrams,
  StringSplit,
  StringToHashBucketFast,
  fingerprint64,
} from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { ints } from './results';

const MAX_BYTES = 2 ** 30;

const strings = (texts: Uint8Array[]): Tensor => fromValues(texts, [texts.length], 'string');

defineKernel(StringNGrams, ({ data, dataSplits }, attrs) => {
  const { nGramWidths, padWidth, preserveShortSequences } = attrs;
  const tokens = stringBytes(data);
  const splits = dataSplits.dataSync();
  const [separator, leftPad, rightPad] = [attrs.separator, attrs.leftPad, attrs.rightPad].map(
    util.encodeString,
  );
  const padsFor = (width: number): number => Math.min(padWidth < 0 ? width : padWidth, width - 1);
  const countOf = (length: number, width: number): number =>
    Math.max(0, length + 2 * padsFor(width) - width + 1);
  const widthsFor = (length: number): readonly number[] =>
    preserveShortSequences && length > 0 && nGramWidths.every((width) => countOf(length, width) === 0)
      ? [length + 2 * Math.max(padWidth, 0)]
      : nGramWidths;

  // As in TensorFlow, no tokens at all give no n-grams, not even of pads alone.
  const sequences = tokens.length > 0 ? splits.length - 1 : 0;
  const ends = new Int32Array(splits.length);
  let [count, pieces] = [0, 0];
  for (let i = 0; i < sequences; i++) {
    const length = splits[i + 1] - splits[i];
    for (const width of widthsFor(length)) {
      count += countOf(length, width);
      pieces += countOf(length, width) * width;
    }
    ends[i + 1] = count;
  }
  checkAmount(count, MAX_STRINGS, 'strings');
  checkAmount(pieces, MAX_BYTES / 4, 'tokens');

  const forEachPiece = (piece: (bytes: Uint8Array) => void, done: () => void): void => {
    for (let i = 0; i < sequences; i++) {
      const [start, end] = [splits[i], splits[i + 1]];
      for (const width of widthsFor(end - start)) {
        const first = start - padsFor(width);
        for (let from = first; from < first + countOf(end - start, width); from++) {
          for (let at = from; at < from + width; at++) {
            if (at > from) piece(separator);
            piece(at < start ? leftPad : at < end ? tokens[at] : rightPad);
          }
          done();
        }
      }
    }
  };
  let size = 0;
  forEachPiece(
    (bytes) => (size += bytes.length),
    () => checkAmount(size, MAX_BYTES, 'bytes or more'),
  );
  const joined = new Uint8Array(size);
  const texts: Uint8Array[] = [];
  let [begun, written] = [0, 0];
  forEachPiece(
    (bytes) => {
      joined.set(bytes, written);
      written += bytes.length;
    },
    () => texts.push(joined.subarray(begun, (begun = written))),
  );
  return [strings(texts), ints(ends)];
});

defineKernel(StringSplit, ({ input, delimiter }, { skipEmpty }) => {
  const delimiters = new Set(stringBytes(delimiter)[0]);
  const [indices, tokens]: [number[], Uint8Array[]] = [[], []];
  let longest = 0;
  stringBytes(input).forEach((text, row) => {
    let column = 0;
    const add = (from: number, to: number): void => {
      if (from === to && skipEmpty) return;
      checkAmount(tokens.push(text.subarray(from, to)), MAX_STRINGS, 'strings or more');
      indices.push(row, column++);
    };
    let start = 0;
    for (let i = 0; i < text.length; i++) {
      if (delimiters.size === 0) add(i, i + 1);
      else if (delimiters.has(text[i])) {
        add(start, i);
        start = i + 1;
      }
    }
    if (delimiters.size > 0 && text.length > 0) add(start, text.length);
    longest = Math.max(longest, column);
  });
  return [ints(indices, [tokens.length, 2]), strings(tokens), ints([input.size, longest])];
});

defineKernel(StringToHashBucketFast, ({ input }, { numBuckets }) => {
  const buckets = BigInt(numBuckets);
  return ints(
    stringBytes(input).map((text) => Number(fingerprint64(text) % buckets)),
    input.shape,
  );
});

defineKernel(StaticRegexReplace, ({ x }, { pattern, rewrite, replaceGlobal }) => {
  const regex = regexOf(pattern, replaceGlobal);
  const texts = stringBytes(x).map((bytes) =>
    util.encodeString(util.decodeString(bytes).replace(regex, rewrite)),
  );
  return fromValues(texts, x.shape, 'string');
});
