import { array, exact, filled, ofStrings, spec } from '../../authoring';
import type { Draw, NdArray, Spec } from '../../authoring';
import { cut, drawSplits, flatInts, splitsOf } from './lists';

const common = {
  dtypes: ['string'],
  accuracy: exact,
  refusesDtypes: ['float32', 'int32'],
  effort: 0.5,
} as const;

const listOf = (texts: string[]): NdArray => ofStrings([texts.length], texts);
const drawTexts = (draw: Draw): NdArray => draw.tensor([draw.size({ budget: draw.budget / 32 })]);

const nGrams = spec('string.stringNGrams', {
  ...common,
  args: (draw) => {
    const data = drawTexts(draw);
    const widths = draw.list(draw.int(1, 3), () => draw.int(1, 5));
    const [separator, left, right] = [draw.pick('|', '', ' → '), draw.pick('<', ''), draw.pick('>', 'ß')];
    return [
      data,
      flatInts(drawSplits(draw, data.size)),
      separator,
      widths,
      left,
      right,
      draw.int(-1, 3),
      draw.bool(),
    ];
  },
  reference: (data, splits, separator, widths, left, right, padWidth, preserveShort) => {
    const padded = (tokens: string[], pads: number): string[] => [
      ...new Array(pads).fill(left),
      ...tokens,
      ...new Array(pads).fill(right),
    ];
    const rows = cut(data.strings(), splits.values).map((tokens) => {
      const grams = (data.size > 0 ? widths : []).flatMap((width) => {
        const line = padded(tokens, padWidth < 0 ? width - 1 : Math.min(padWidth, width - 1));
        return line.slice(width - 1).map((_, i) => line.slice(i, i + width));
      });
      if (preserveShort && grams.length === 0 && tokens.length > 0) grams.push(padded(tokens, padWidth));
      return grams.map((gram) => gram.join(separator));
    });
    return { nGrams: listOf(rows.flat()), nGramsSplits: splitsOf(rows) };
  },
  refuses: {
    'splits that leave a token out': [array(['a', 'b']), flatInts([0, 1]), '', [1], '', '', 0, false],
    'a width of 0': [array(['a']), flatInts([0, 1]), '', [0], '', '', 0, false],
    'more n-grams than memory holds': [array(['a']), flatInts([0, 1]), '', [2 ** 30], '', '', -1, false],
    'longer n-grams than memory holds': [array(['a']), flatInts([0, 1]), '-', [2 ** 20], '<', '>', -1, false],
  },
});

const split = spec('string.stringSplit', {
  ...common,
  args: (draw) => {
    const delimiter = draw.pick(' ', ', ', 'a', '');
    const texts = drawTexts(draw).strings();
    // A part of a character is not a string that a reference could hold.
    const whole = delimiter ? texts : texts.map((text) => text.replace(/[^ -~]/g, ''));
    return [listOf(whole), array(delimiter), draw.optional(draw.bool())];
  },
  reference: (input, delimiter, skipEmpty = true) => {
    const [characters] = delimiter.strings();
    const rows = input.strings().map((text) => {
      const tokens = text ? text.split(characters && new RegExp(`[${characters}]`)) : [];
      return tokens.filter((token) => token || !skipEmpty);
    });
    const indices = rows.flatMap((tokens, row) => tokens.flatMap((_, column) => [row, column]));
    return {
      indices: flatInts(indices, [indices.length / 2, 2]),
      values: listOf(rows.flat()),
      shape: flatInts([rows.length, rows.reduce((most, { length }) => Math.max(most, length), 0)]),
    };
  },
  refuses: {
    'a matrix': [filled([1, 1], 'string'), array(' ')],
    'a list of delimiters': [array(['a']), array([' '])],
  },
});

const TEXT = `Größe 数 0123456789 ${'the quick brown fox jumps over the lazy dog, '.repeat(7)}`;

/** FarmHash's Fingerprint64 of beginnings of the text, whose bytes end on both sides of each length where it changes course. */
const FINGERPRINTS = new Map(
  (
    [
      [0, 0x9ae16a3b2f90404fn],
      [1, 0x9b07a379ab32f2d9n],
      [2, 0x8c3cab870f458f66n],
      [3, 0xa301d58daa7f97ccn],
      [4, 0x7b60ee048b3eeda3n],
      [5, 0xf681a9562db1a908n],
      [7, 0x7bdb46507ece4ab6n],
      [11, 0x2902ffbf0f1eb37an],
      [12, 0x70b46e7a3b6c80c6n],
      [13, 0x3eed16ccce3f5690n],
      [27, 0x8045569fd4b5b91en],
      [28, 0xa07d8e9807d44145n],
      [29, 0x613f693fb0ab594cn],
      [59, 0x6c9fcf2b2845f6fdn],
      [60, 0xbc5415f017ba8bd5n],
      [61, 0xc8a94391345e2921n],
      [123, 0x4a0526b59b1c3e95n],
      [124, 0x7922e9413f729d8n],
      [125, 0x48c300714fd9f675n],
      [300, 0x4238c9a6aabb615an],
    ] as const
  ).map(([length, fingerprint]) => [TEXT.slice(0, length), fingerprint]),
);

const hash = spec('string.stringToHashBucketFast', {
  ...common,
  args: (draw) => {
    const texts = [...FINGERPRINTS.keys()];
    const picks = draw.indices(draw.shape({ budget: draw.budget / 32 }), texts.length);
    return [
      ofStrings(
        picks.shape,
        Array.from(picks.values, (i) => texts[i]),
      ),
      draw.pick(draw.int(1, 1e6), 2 ** 31 - 1, 2 ** 31),
    ];
  },
  reference: (input, buckets) =>
    flatInts(
      input.strings().map((text) => Number((FINGERPRINTS.get(text) ?? 0n) % BigInt(buckets))),
      input.shape,
    ),
  examples: [[listOf([...FINGERPRINTS.keys()]), 2 ** 31 - 1]],
  refuses: { 'no buckets': [array(['a']), 0], 'more buckets than int32 counts': [array(['a']), 2 ** 32] },
});

const REWRITES: [pattern: string, rewrite: string][] = [
  ['a', 'xy'],
  ['^.', ''],
  ['(.)(b)', '$2$1'],
  ['(\\S)', '$1$$$&'],
  ['[, ]+', '_'],
  ['\\p{L}$|数', '?'],
];

const replace = spec('string.staticRegexReplace', {
  ...common,
  args: (draw) => {
    const [pattern, rewrite] = draw.pick(...REWRITES);
    return [
      draw.tensor(draw.shape({ budget: draw.budget / 32 })),
      pattern,
      rewrite,
      draw.optional(draw.bool()),
    ];
  },
  reference: (input, pattern, rewrite, everywhere = true) => {
    const matcher = new RegExp(pattern, everywhere ? 'gu' : 'u');
    return ofStrings(
      input.shape,
      input.strings().map((text) => text.replace(matcher, rewrite)),
    );
  },
  refuses: { 'an unclosed group': [array(['a']), '(a', ''] },
});

export const stringSpecs: Spec[] = [nGrams, split, hash, replace];
