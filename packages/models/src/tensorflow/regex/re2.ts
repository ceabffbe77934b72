// TensorFlow's patterns are written for RE2.
import { fail } from '@isotensor/core/backend';

const POSIX_CLASSES: Record<string, string | undefined> = {
  alnum: '0-9A-Za-z',
  alpha: 'A-Za-z',
  ascii: '\\x00-\\x7f',
  blank: '\\t ',
  cntrl: '\\x00-\\x1f\\x7f',
  digit: '0-9',
  graph: '!-~',
  lower: 'a-z',
  print: ' -~',
  punct: '!-/:-@[-`{-~',
  space: '\\t-\\r ',
  upper: 'A-Z',
  word: '\\w',
  xdigit: '0-9A-Fa-f',
};

/** An escape, a POSIX class or the start of a named group. */
const TOKEN = /\\[pPx]\{\w+\}|\\[pP]\w|\\[^]|\[:\^?\w+:\]|\(\?P</g;

/** Spells for JavaScript what only RE2 understands. */
function translate(token: string): string {
  if (token === '(?P<') return '(?<';
  if (token[0] === '[')
    return POSIX_CLASSES[token.slice(2, -2)] ?? fail(`the class ${token} is not supported`);
  const letter = token[1];
  const name = token.slice(2).replace(/[{}]/g, '');
  if (name && letter === 'x') return `\\u{${name}}`;
  if (name) return `\\${letter}{${compiled(`\\p{sc=${name}}`, 'u') ? 'sc=' : ''}${name}}`;
  if (letter === 'A') return '(?<![^])';
  if (letter === 'z') return '(?![^])';
  return /[^\dA-Za-z]/.test(letter) && letter < '\x80'
    ? `\\x${letter.charCodeAt(0).toString(16).padStart(2, '0')}`
    : token;
}

function compiled(source: string, flags: string): RegExp | undefined {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

export function regexOf(pattern: string, global: boolean): RegExp {
  const [prefix, modes = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [''];
  const source = pattern.slice(prefix.length).replace(TOKEN, translate);
  const flags = modes + (global ? 'g' : '');
  // Only the Unicode mode matches whole characters, but it refuses a loose brace. The other would misread `\p` and `\Q`.
  const regex =
    compiled(source, `${flags}u`) ?? (/\\[pPQ]|\\u\{/.test(source) ? undefined : compiled(source, flags));
  return regex ?? fail(`pattern must be a regular expression, but is ${JSON.stringify(pattern)}`);
}
