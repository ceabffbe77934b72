// The text files that tables are filled from: one entry to a line.
import type { DataType } from '@isotensor/core';
import { parseNumber, toByteString } from '../byte-strings';
import type { Element } from './lookup-table';

/** What an index may be in place of a column. */
const [WHOLE_LINE, LINE_NUMBER] = [-2, -1];

/** @param count how many lines to read. All, if it is negative. */
export function linesOf(bytes: Uint8Array, count: number): string[] {
  const lines = toByteString(bytes)
    .replace(/^\xef\xbb\xbf/, '')
    .replaceAll('\r', '')
    .split('\n');
  if (lines.at(-1) === '') lines.pop();
  if (count > lines.length) throw new Error(`it has ${lines.length} lines, but vocab_size is ${count}`);
  const wanted = count < 0 ? lines : lines.slice(0, count);
  if (wanted.includes('')) throw new Error(`line ${wanted.indexOf('') + 1} is empty`);
  return wanted;
}

/** The keys or the values. Line numbers start at `offset`. */
export function columnOf(
  lines: readonly string[],
  index: number,
  dtype: DataType,
  { delimiter, offset }: { delimiter: string; offset: number },
): Element[] {
  return lines.map((line, i) => {
    const text =
      index === LINE_NUMBER ? String(i + offset) : index === WHOLE_LINE ? line : line.split(delimiter)[index];
    if (text === undefined) throw new Error(`line ${i + 1} has no column ${index}`);
    return dtype === 'string' ? text : parseNumber(text, dtype);
  });
}
