import * as tf from '@isotensor/core';
import { broadcastShapes, resolveAxis, sizeFromShape } from '@isotensor/core/backend';
import { byteStringsOf, fromByteString, parseNumber, stringTensor, toByteString } from '../byte-strings';
import { attribute, input } from '../params';
import { replaceMatches } from '../regex/replace';
import { type OpRow, rows } from '../row';

const x = input.tensor(0);

/** Each string changed on its own, with one character for each byte. */
function mapped(strings: tf.Tensor, change: (text: string) => string): tf.Tensor {
  return stringTensor(byteStringsOf(strings).map(change), strings.shape);
}

const decode = (text: string): string =>
  new TextDecoder('utf-8', { ignoreBOM: true }).decode(fromByteString(text));
const encode = (text: string): string => toByteString(new TextEncoder().encode(text));

/** Only ASCII's letters change, unless the node says that its strings are UTF-8. */
function changesCase(tfOpName: string, change: (text: string) => string): OpRow[] {
  return rows(tfOpName, {
    params: { x, encoding: attribute.choice('encoding', ['', 'utf-8'], '') },
    run: ({ x, encoding }) =>
      mapped(x, (text) => (encoding ? encode(change(decode(text))) : text.replace(/[A-Za-z]+/g, change))),
  });
}

const isSpace = (character: string): boolean => /[\t-\r ]/.test(character);

function stripped(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && isSpace(text[start])) start++;
  while (start < end && isSpace(text[end - 1])) end--;
  return text.slice(start, end);
}

/** As Python's `split`: an empty separator stands for any run of white space. */
function tokensOf(text: string, separator: string, maxSplits: number): string[] {
  const limit = maxSplits > 0 ? maxSplits : Infinity;
  if (separator === '') {
    const words = [...text.matchAll(/[^\t-\r ]+/g)];
    const first = words.slice(0, limit).map(([word]) => word);
    return words.length > limit ? [...first, text.slice(words[limit].index)] : first;
  }
  const parts = text.split(separator);
  return parts.length > limit ? [...parts.slice(0, limit), parts.slice(limit).join(separator)] : parts;
}

function splitStrings(strings: tf.Tensor, separator: tf.Tensor, maxSplits: number): tf.Tensor[] {
  if (strings.rank !== 1 || separator.size !== 1)
    throw new Error('expected a vector of strings and one separator');
  const [between] = byteStringsOf(separator);
  const lines = byteStringsOf(strings).map((text) => tokensOf(text, between, maxSplits));
  const indices = lines.flatMap((tokens, row) => tokens.flatMap((_, column) => [row, column]));
  const widest = lines.reduce((most, { length }) => Math.max(most, length), 0);
  return [
    tf.tensor(indices, [indices.length / 2, 2], 'int32'),
    stringTensor(lines.flat()),
    tf.tensor1d([lines.length, widest], 'int32'),
  ];
}

/** A scalar among them goes with every element. */
function joinStrings(parts: tf.Tensor[], separator: string): tf.Tensor {
  const { shape, size } = parts.find(({ rank }) => rank > 0) ?? parts[0];
  const columns = parts.map((part) => {
    if (part.rank === 0 || `${part.shape}` === `${shape}`) return byteStringsOf(part);
    throw new Error(`strings of shapes [${shape}] and [${part.shape}] cannot be joined`);
  });
  const join = (_: unknown, i: number): string =>
    columns.map((column) => column[i] ?? column[0]).join(separator);
  return stringTensor(Array.from({ length: size }, join), shape);
}

/** The axes are joined in the order given, the first one innermost. */
function joinAlong(strings: tf.Tensor, given: number[], keepDims: boolean, separator: string): tf.Tensor {
  const { shape, rank } = strings;
  const axes = given.map((axis) => resolveAxis(axis, rank));
  const kept = [...shape.keys()].filter((axis) => !axes.includes(axis));
  const texts = byteStringsOf(tf.transpose(strings, [...kept, ...axes.toReversed()]));
  const [length, width] = [kept, axes].map((own) => sizeFromShape(own.map((axis) => shape[axis])));
  const joined = Array.from({ length }, (_, i) => texts.slice(i * width, (i + 1) * width).join(separator));
  return stringTensor(
    joined,
    shape.flatMap((size, axis) => (kept.includes(axis) ? size : keepDims ? 1 : [])),
  );
}

function substrings(strings: tf.Tensor, starts: tf.Tensor, lengths: tf.Tensor, unit: string): tf.Tensor {
  const shape = [...broadcastShapes(strings.shape, starts.shape)];
  const [from, counts] = [starts, lengths].map((numbers) => tf.broadcastTo(numbers, shape).dataSync());
  const parts = byteStringsOf(tf.broadcastTo(strings, shape)).map((text, i) => {
    const units = text.match(unit === 'BYTE' ? /[^]/g : /[^][\x80-\xbf]*/g) ?? [];
    if (Math.abs(from[i]) > units.length)
      throw new Error(`position ${from[i]} is outside a string of ${units.length}`);
    return units
      .slice(from[i])
      .slice(0, counts[i] < 0 ? undefined : counts[i])
      .join('');
  });
  return stringTensor(parts, shape);
}

export const string = [
  rows('ReduceJoin', {
    params: {
      x,
      axes: input.numbers(1),
      keepDims: attribute.bool('keep_dims', false),
      separator: attribute.bytes('separator', new Uint8Array()),
    },
    run: ({ x, axes, keepDims, separator }) => joinAlong(x, axes, keepDims, toByteString(separator)),
  }),
  rows('Substr', {
    params: {
      x,
      starts: input.tensor(1),
      lengths: input.tensor(2),
      unit: attribute.choice('unit', ['BYTE', 'UTF8_CHAR'], 'BYTE'),
    },
    run: ({ x, starts, lengths, unit }) => substrings(x, starts, lengths, unit),
  }),
  rows('StringToNumber', {
    params: { x, dtype: attribute.dtype('out_type', 'float32') },
    run: ({ x, dtype }) =>
      tf.tensor(
        byteStringsOf(x).map((text) => parseNumber(text, dtype)),
        x.shape,
        dtype,
      ),
  }),
  changesCase('StringLower', (text) => text.toLowerCase()),
  changesCase('StringUpper', (text) => text.toUpperCase()),
  rows('StringStrip', { params: { x }, run: ({ x }) => mapped(x, stripped) }),
  rows('StringLength', {
    params: { x, unit: attribute.choice('unit', ['BYTE', 'UTF8_CHAR'], 'BYTE') },
    run({ x, unit }) {
      // In UTF-8, the bytes that continue a character are those from 0x80 to 0xbf.
      const counted = (text: string): string => (unit === 'BYTE' ? text : text.replace(/[\x80-\xbf]/g, ''));
      return tf.tensor(
        byteStringsOf(x).map((text) => counted(text).length),
        x.shape,
        'int32',
      );
    },
  }),
  rows('StringJoin', {
    params: { xs: input.tensors(0), separator: attribute.bytes('separator', new Uint8Array()) },
    run: ({ xs, separator }) => joinStrings(xs, toByteString(separator)),
  }),
  rows('StringSplitV2', {
    params: { x, separator: input.tensor(1), maxSplits: attribute.int('maxsplit', -1) },
    outputs: ['indices', 'values', 'shape'],
    run: ({ x, separator, maxSplits }) => splitStrings(x, separator, maxSplits),
  }),
  rows('StaticRegexReplace', {
    params: {
      x,
      pattern: attribute.string('pattern'),
      rewrite: attribute.string('rewrite'),
      replaceGlobal: attribute.bool('replace_global', true),
    },
    run: ({ x, pattern, rewrite, replaceGlobal }) =>
      replaceMatches(x, pattern, toReplacement(rewrite), replaceGlobal),
  }),
  rows('StringNGrams', {
    params: {
      data: x,
      dataSplits: input.tensor(1),
      separator: attribute.string('separator'),
      nGramWidths: attribute.numbers('ngram_widths'),
      leftPad: attribute.string('left_pad'),
      rightPad: attribute.string('right_pad'),
      padWidth: attribute.int('pad_width'),
      preserveShortSequences: attribute.bool('preserve_short_sequences'),
    },
    outputs: ['ngrams', 'ngrams_splits'],
    lower: ({ data, dataSplits, ...attrs }, emit) =>
      emit.several(2, 'StringNGrams', { data, dataSplits }, attrs),
  }),
  rows('StringSplit', {
    params: { input: x, delimiter: input.tensor(1), skipEmpty: attribute.bool('skip_empty', true) },
    outputs: ['indices', 'values', 'shape'],
    lower: ({ skipEmpty, ...inputs }, emit) => emit.several(3, 'StringSplit', inputs, { skipEmpty }),
  }),
  rows('StringToHashBucketFast', {
    params: { x, numBuckets: attribute.int('num_buckets') },
    lower: ({ x, numBuckets }, emit) => emit('StringToHashBucketFast', [x], { numBuckets }),
  }),
].flat();

/** From RE2's `\1` to JavaScript's `$1`. */
function toReplacement(rewrite: string): string {
  return rewrite.replace(/\\([\d\\])|\$/g, (_, escaped?: string) => {
    if (escaped === undefined) return '$$';
    return escaped === '\\' ? escaped : escaped === '0' ? '$&' : `$0${escaped}`;
  });
}
