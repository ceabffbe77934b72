// Tensors that are written out: as JSON, as a table of numbers, or as the text that a model is to read.
import { type Tensor, tensor, type TensorLike } from '@isotensor/core';
import type { ModelTensorInfo } from '@isotensor/models';
import { explaining } from '../errors';

const NUMBER = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const NAMED_NUMBERS = new Map(
  Object.entries({ nan: NaN, inf: Infinity, infinity: Infinity, true: 1, false: 0 }).flatMap(
    ([name, value]) => [
      [name, value],
      [`-${name}`, -value],
    ],
  ),
);

/** `undefined` for bytes that are not UTF-8, nor UTF-16 with a byte order mark. */
export function decodeText(bytes: Buffer): string | undefined {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

function parseNumber(cell: string, line: number): number {
  const text = cell.trim().replace(/^"(.*)"$/, '$1');
  const value = NUMBER.test(text) ? Number(text) : NAMED_NUMBERS.get(text.toLowerCase());
  if (value !== undefined) return value;
  throw new Error(
    `line ${line} has ${JSON.stringify(text.slice(0, 40))}, which is not a number such as -1.5`,
  );
}

/** One row to a line. A file has one separator, so that a decimal comma is refused rather than taken for one. */
function parseTable(text: string): number[] | number[][] {
  // A comment has a space after its sign, unlike a spreadsheet's #N/A.
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/#(\s.*)?$/, '').trim());
  const separator = [';', '\t', ','].find((char) => lines.some((line) => line.includes(char))) ?? /\s+/;
  const rows: number[][] = [];
  lines.forEach((line, i) => {
    const cells = line.split(separator);
    while (cells.at(-1)?.trim() === '') cells.pop();
    if (cells.length === 0) return;
    const row = cells.map((cell) => parseNumber(cell, i + 1));
    if (rows.length > 0 && row.length !== rows[0].length) {
      throw new Error(
        `line ${i + 1} has ${row.length} numbers, and the lines before it have ${rows[0].length}`,
      );
    }
    rows.push(row);
  });
  if (rows.length === 0) throw new Error('it holds no numbers');
  return rows.length === 1 ? rows[0] : rows;
}

/** Whole numbers go straight to int32, since float32 would round the large ones. */
function numberTensor(values: unknown, { dtype }: ModelTensorInfo, shape?: number[]): Tensor {
  if (dtype !== 'int32') return tensor(values as TensorLike, shape, dtype === 'float32' ? dtype : undefined);
  const misfit = [values].flat(64).find((value) => typeof value === 'number' && value !== (value | 0));
  if (misfit !== undefined) throw new Error(`the input is int32, which cannot hold ${misfit}`);
  return tensor(values as TensorLike, shape, dtype);
}

/** A value, nested arrays, or `{ "shape": […], "values": […] }`. */
function jsonTensor(text: string, port: ModelTensorInfo): Tensor {
  const json: unknown = explaining('it is not valid JSON', () => JSON.parse(text));
  if (typeof json !== 'object' || Array.isArray(json)) return numberTensor(json, port);
  const { shape, values } = (json ?? {}) as { shape?: number[]; values?: unknown };
  if (values === undefined) throw new Error('expected an array, or an object with "shape" and "values"');
  return numberTensor(values, port, shape);
}

export function textTensor(text: string, port: ModelTensorInfo): Tensor {
  if (/^\s*[[{]/.test(text)) return jsonTensor(text, port);
  const table = parseTable(text);
  return numberTensor(table.length === 1 && port.shape === undefined ? table[0] : table, port);
}

/** The strings in JSON that holds nothing else. Any other JSON is itself the text that the model is to read. */
export function stringsInJson(text: string): Tensor | undefined {
  try {
    const json = JSON.parse(text);
    const { values, shape } = json?.values && json.shape ? json : { values: json, shape: undefined };
    return tensor(values, shape, 'string');
  } catch {
    return undefined;
  }
}
