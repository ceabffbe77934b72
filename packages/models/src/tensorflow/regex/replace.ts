import type { Tensor } from '@isotensor/core';
import { fromValues, stringBytes } from '@isotensor/core/backend';
import { Matcher } from './matcher';
import { regexOf } from './re2';
import { decode, encode } from './utf8';

/** Of all the results of one op, in UTF-16 units. */
const MAX_GROWTH = 2 ** 26;

/** Gives a part of a replacement. `groups` has where each group of the match starts and ends. */
type Part = (text: string, groups: Int32Array) => string;

/** The `$` forms of JavaScript's templates and the backslash forms of RE2's. */
const SPECIAL = /(\\[\d\\]|\$[$&`']|\$\d\d?|\$<[^<>]*>)/;

function partOf(token: string, names: readonly (string | undefined)[]): Part {
  const group =
    (index: number, rest = ''): Part =>
    (text, groups) =>
      (groups[2 * index + 1] >= 0 ? text.slice(groups[2 * index], groups[2 * index + 1]) : '') + rest;
  const isGroup = (digits: string): boolean => Number(digits) >= 1 && Number(digits) < names.length;
  const name = token.slice(1);
  if (token === '\\\\' || token === '$$') return () => name;
  if (token === '\\0' || token === '$&') return group(0);
  if (token === '$`') return (text, groups) => text.slice(0, groups[0]);
  if (token === "$'") return (text, groups) => text.slice(groups[1]);
  if (isGroup(name)) return group(Number(name));
  if (isGroup(name[0])) return group(Number(name[0]), name.slice(1));
  if (name.startsWith('<') && names.some(Boolean)) return group(names.indexOf(name.slice(1, -1)));
  return () => token;
}

/** What `text.replace(regex, rewrite)` gives for each text, in a time and a size that are bounded. */
function replaceAll(texts: readonly string[], regex: RegExp, rewrite: string): string[] {
  const matcher = new Matcher(regex);
  const parts = rewrite
    .split(SPECIAL)
    .flatMap((token, i): Part[] => (i % 2 ? [partOf(token, matcher.names)] : token ? [() => token] : []));
  let room = texts.reduce((sum, { length }) => sum + 4 * length, MAX_GROWTH);
  return texts.map((text) => {
    let [result, end] = ['', 0];
    for (const groups of matcher.matches(text)) {
      const replacement = parts.map((part) => part(text, groups));
      // An empty part counts too, for the time that it takes.
      for (const { length } of replacement) room -= length || 1;
      if (room < 0) throw new Error('the replacements would make the strings too long');
      result += text.slice(end, groups[0]) + replacement.join('');
      end = groups[1];
    }
    return result + text.slice(end);
  });
}

export function replaceMatches(x: Tensor, pattern: string, rewrite: string, everywhere: boolean): Tensor {
  if (x.dtype !== 'string') throw new Error(`expected strings, but found ${x.dtype}`);
  const texts = replaceAll(stringBytes(x).map(decode), regexOf(pattern, everywhere), rewrite);
  return fromValues(texts.map(encode), x.shape, 'string');
}
