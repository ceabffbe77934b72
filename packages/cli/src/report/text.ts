// How names, figures and tables are written for a reader.

/** What a terminal would act on, or what would reorder or break a line. */
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

/** Text from a model or a file, which must not control the terminal. The escapes are also those of JSON. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

export function formatShape(shape: readonly number[] | undefined): string {
  return shape ? `[${shape.map((size) => (size < 0 ? '?' : size)).join(', ')}]` : 'any shape';
}

export function formatNumber(value: number): string {
  const shown = Number.isInteger(value) && Math.abs(value) < 2 ** 32 ? value : Number(value.toPrecision(4));
  return shown !== 0 && Math.abs(shown) < 1e-4 ? shown.toExponential() : String(shown);
}

export function formatTime(milliseconds: number): string {
  const digits = milliseconds < 1 ? 2 : milliseconds < 100 ? 1 : 0;
  return milliseconds < 10_000
    ? `${milliseconds.toFixed(digits)} ms`
    : `${(milliseconds / 1000).toFixed(1)} s`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), 3);
  return power === 0 ? `${bytes} bytes` : `${(bytes / 1000 ** power).toFixed(1)} ${'kMG'[power - 1]}B`;
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
}

/** A longer cell pushes the rest of its own line along, and no other. */
const MAX_COLUMN_WIDTH = 48;

/** Indented lines with their cells in columns. A column of figures is flush right. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(printable));
  const columns = (cells[0] ?? []).map((_, i) => ({
    width: cells.reduce((most, row) => Math.max(most, Math.min(row[i].length, MAX_COLUMN_WIDTH)), 0),
    isFigures: cells.every((row) => /^[\d,.]+( \w+|%)?$/.test(row[i])),
  }));
  const lineOf = (row: string[]): string[] =>
    columns.map(({ width, isFigures }, i) => (isFigures ? row[i].padStart(width) : row[i].padEnd(width)));
  return cells.map((row) => `  ${lineOf(row).join('  ')}`.trimEnd());
}

/** A table under its title, or nothing if it is empty. */
export function section(title: string, rows: readonly (readonly string[])[]): string[] {
  return rows.length > 0 ? ['', title, ...table(rows)] : [];
}
