// The structure of a regular expression that JavaScript has found valid. What matches a single character, or
// none, is left to a RegExp of its own, which has nothing to backtrack over.

export type Pattern =
  | { readonly kind: 'character' | 'boundary'; readonly source: string; readonly flags: string }
  | { readonly kind: 'sequence' | 'choice'; readonly parts: readonly Pattern[] }
  | { readonly kind: 'group'; readonly body: Pattern; readonly index: number }
  | {
      readonly kind: 'repeat';
      readonly body: Pattern;
      readonly min: number;
      readonly max: number;
      readonly isLazy: boolean;
    }
  | { readonly kind: 'look'; readonly body: Pattern; readonly isBehind: boolean; readonly isNegated: boolean }
  | { readonly kind: 'reference'; readonly index: number; readonly ignoresCase: boolean };

export interface Parsed {
  readonly pattern: Pattern;
  /** The name of each group, if it has one. Group 0 is the whole match. */
  readonly names: readonly (string | undefined)[];
}

const MAX_NESTING = 200;

const TOKEN = new RegExp(
  [
    /\[(?:\\[^]|[^\]\\])*\]/,
    /\((?:\?(?:<?[=!]|<[^>]+>|[ims-]*:))?/,
    /(?:[*+?]|\{\d+(?:,\d*)?\})\??/,
    /\\(?:[pPu]\{[^}]*\}|k<[^>]+>|c[A-Za-z]|x[\dA-Fa-f]{2}|0[0-7]{0,2}|\d{1,3})/,
    /\\u[dD][89abAB][\dA-Fa-f]{2}\\u[dD][c-fC-F][\dA-Fa-f]{2}|\\u[\dA-Fa-f]{4}/,
    /\\?[^]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gu',
);

const capturing = (token: string): RegExpExecArray | null => /^\((?:\?<([^>]+)>)?$/.exec(token);

function countsOf(token = ''): { min: number; max: number; isLazy: boolean } | undefined {
  const [, sign, min, comma, max, lazy] = /^(?:([*+?])|\{(\d+)(,?)(\d*)\})(\??)$/.exec(token) ?? [];
  if (sign) return { min: sign === '+' ? 1 : 0, max: sign === '?' ? 1 : Infinity, isLazy: lazy !== '' };
  if (min) return { min: Number(min), max: Number(comma ? max || Infinity : min), isLazy: lazy !== '' };
  return undefined;
}

/** The flags within a group such as `(?i-s:`. */
function flagsWithin(token: string, flags: string): string {
  const [, added = '', removed = ''] = /^\(\?(\w*)-?(\w*):$/.exec(token) ?? [];
  return [...new Set(flags + added)].filter((flag) => !removed.includes(flag)).join('');
}

export function parse(regex: RegExp): Parsed {
  const tokens: string[] = regex.source.match(TOKEN) ?? [];
  const names = [undefined, ...tokens.map(capturing).flatMap((match) => (match ? [match[1]] : []))];
  let [next, groups] = [0, 0];

  const atom = (token: string, flags: string, depth: number): Pattern => {
    if (token.startsWith('(')) {
      const index = capturing(token) && ++groups;
      const body = choice(flagsWithin(token, flags), depth + 1);
      next++;
      if (index) return { kind: 'group', body, index };
      if (token.endsWith(':')) return body;
      return { kind: 'look', body, isBehind: token.includes('<'), isNegated: token.endsWith('!') };
    }
    const index = token.startsWith('\\k<')
      ? names.indexOf(token.slice(3, -1))
      : Number(/^\\([1-9]\d*)$/.exec(token)?.[1]);
    if (index > 0 && index < names.length)
      return { kind: 'reference', index, ignoresCase: flags.includes('i') };
    return { kind: /^([$^]|\\[bB])$/.test(token) ? 'boundary' : 'character', source: token, flags };
  };
  const sequence = (flags: string, depth: number): Pattern => {
    const parts: Pattern[] = [];
    while (next < tokens.length && tokens[next] !== '|' && tokens[next] !== ')') {
      const body = atom(tokens[next++], flags, depth);
      const counts = countsOf(tokens[next]);
      if (counts) next++;
      parts.push(counts ? { kind: 'repeat', body, ...counts } : body);
    }
    return { kind: 'sequence', parts };
  };
  const choice = (flags: string, depth: number): Pattern => {
    if (depth > MAX_NESTING) throw new Error(`the pattern's groups are nested more than ${MAX_NESTING} deep`);
    const parts = [sequence(flags, depth)];
    while (tokens[next] === '|') {
      next++;
      parts.push(sequence(flags, depth));
    }
    return { kind: 'choice', parts };
  };
  return { pattern: choice(regex.flags.replace('g', ''), 0), names };
}
