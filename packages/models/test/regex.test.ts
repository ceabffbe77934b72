// The matcher that the patterns of models run on.
import '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';
import fc from 'fast-check';
import { replaceMatches } from '../src/tensorflow/regex/replace';

const replace = (texts, pattern, rewrite, everywhere = true) =>
  tf.tidy(() => replaceMatches(tf.tensor(texts), pattern, rewrite, everywhere).arraySync());

const ATOMS = [
  'a',
  'b',
  'é',
  '😀',
  '.',
  '[ab]',
  '[^a\\]]',
  '\\s',
  '\\W',
  '\\x61',
  '\\p{Lu}',
  '\\ud83d\\ude00',
];
const COUNTS = ['', '', '*', '+', '?', '*?', '+?', '??', '{2}', '{1,2}', '{2,}', '{0,2}?'];
const joined = (...parts) => fc.tuple(...parts).map((texts) => texts.join(''));
const [atom, count, is] = [fc.constantFrom(...ATOMS), fc.constantFrom(...COUNTS), fc.constantFrom];

// A repeated part starts with a character and has no group: there JavaScript and RE2 differ, and we follow RE2.
const { pattern } = fc.letrec((tie) => ({
  plain: fc.oneof(joined(atom, count), joined(is('(?:'), atom, atom, count, is('|'), atom, is(')'), count)),
  part: fc.oneof(
    { maxDepth: 3 },
    tie('plain'),
    is('^', '$', '\\b'),
    joined(is('(', '(?:', '(?=', '(?!', '(?<=', '(?<!'), tie('pattern'), is(')')),
  ),
  pattern: fc.oneof(tie('part'), joined(tie('part'), is('', '', '|'), tie('part'), tie('plain'))),
}));
const text = fc.string({ unit: is('a', 'a', 'b', 'B', ' ', '\n', 'é'), maxLength: 10 });

test("agrees with JavaScript's matcher", () => {
  const property = fc.property(
    pattern,
    is('', '', 'i', 's', 'm'),
    fc.array(text, { minLength: 4, maxLength: 4 }),
    fc.boolean(),
    (source, flag, texts, everywhere) => {
      const regex = new RegExp(source, `u${flag}${everywhere ? 'g' : ''}`);
      const found = replace(texts, (flag && `(?${flag})`) + source, '<$&|$1|$2>', everywhere);
      expect(found).toEqual(texts.map((one) => one.replace(regex, '<$&|$1|$2>')));
    },
  );
  fc.assert(property, { seed: 6, numRuns: 500 });
});

test.each([
  ['(\\w)\\1', '$1', 'aabcc'],
  ['(?<x>a|b)-\\k<x>', '[$<x>$<y>]', 'a-a a-b b-b'],
  ['(?<=\\1(a))b', '!', 'ab aab'],
  ['(a)', "$$ $` $' $10 $01 $2 $<x> $", 'xay'],
  ['', '-', 'a😀'],
  ['(?<=😀).|(?:a*)*b', '-', '😀😀aab'],
])('replaces /%s/ by %s as JavaScript does', (source, rewrite, input) => {
  expect(replace([input], source, rewrite)).toEqual([input.replace(new RegExp(source, 'gu'), rewrite)]);
});

test('a loose brace and an octal escape stand for themselves', () => {
  expect(replace(['a{ b\n'], 'a{|\\012', '-')).toEqual(['- b-']);
});

test.each(['(a+)+$', '(a|aa)*b', '(?:a*)*b', 'a*a*a*a*a*a*b', '(?:|){30}b', 'a+$'])(
  '/%s/ finds at once that it does not match',
  (source) => {
    const input = `${'a'.repeat(20_000)}!`;
    expect(replace([input], source, '')).toEqual([input]);
  },
);

test.each([
  ['(a+)+\\1b', '', 'takes too much work'],
  ['(?=(a+)+b)', '', 'takes too much work'],
  ['((a{1000}){1000}){1000}', '', 'the pattern is too large'],
  ['(?:){1000000000}', '', 'the pattern is too large'],
  [`${'('.repeat(300)}a${')'.repeat(300)}`, '', 'nested more than 200 deep'],
  ['', 'x'.repeat(2 ** 21), 'too long'],
])('refuses what would never end or not fit (%#)', (source, rewrite, cause) => {
  expect(() => replace(['a'.repeat(60)], source, rewrite)).toThrow(new RegExp(cause, 'i'));
  expect(tf.memory().numTensors).toBe(0);
});

test.each([
  ['(\\S)', '\\1\\\\\\0', /(\S)/gu, '$1\\$&'],
  ['(?i)z|T', '-', /[zZtT]/gu, '-'],
  ['[[:punct:][:space:]]+', '_', /[, "]+/gu, '_'],
  ['\\pL\\z|\\p{Han}', '?', /\p{L}$|数/gu, '?'],
  ['[\\,\\"\\x{eb}]', '', /[,"ë]/gu, ''],
])("reads RE2's /%s/", (source, rewrite, regex, template) => {
  const input = 'Zoë, "t" 数 z';
  expect(replace([input], source, rewrite)).toEqual([input.replace(regex, template)]);
});

test('it leaves invalid bytes as they are, and sees the characters between them', async () => {
  const kept = [0xff, 0x80, 0xef, 0xbf, 0xbd, 0xf0, 0x9f, 0x92, 0x80, 0xe6];
  const x = tf.tensor([Uint8Array.of(...kept, 0xc3, 0xab, 0xc3)], [1], 'string');
  expect([...(await replaceMatches(x, 'ë', 'e', true).bytes())[0]]).toEqual([...kept, 0x65, 0xc3]);
});
