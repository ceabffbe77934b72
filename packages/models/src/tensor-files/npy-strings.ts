// NumPy's strings have one width, and are padded with zeros: bytes in dtype S, and UTF-32 in dtype U.

const MAX_STRINGS = 2 ** 24;

function cells<T extends Uint8Array | Uint32Array>(units: T, width: number): T[] {
  const length = units.length / width;
  if (length > MAX_STRINGS) throw new Error(`it has ${length} strings, and at most ${MAX_STRINGS} are read`);
  return Array.from({ length }, (_, i) => {
    const cell = units.subarray(i * width, (i + 1) * width);
    return cell.subarray(0, cell.findLastIndex((unit) => unit !== 0) + 1) as T;
  });
}

export function decodeByteStrings(buffer: ArrayBuffer, width: number): Uint8Array[] {
  return cells(new Uint8Array(buffer), width);
}

export function decodeUnicodeStrings(buffer: ArrayBuffer, width: number): Uint8Array[] {
  const encoder = new TextEncoder();
  return cells(new Uint32Array(buffer), width).map((cell, i) => {
    if (cell.some((point) => point > 0x10ffff)) throw new Error(`string ${i} is not Unicode`);
    return encoder.encode(cell.reduce((text, point) => text + String.fromCodePoint(point), ''));
  });
}

function codePointsOf(strings: readonly Uint8Array[]): Uint32Array[] | undefined {
  const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
  try {
    return strings.map((bytes) =>
      Uint32Array.from(decoder.decode(bytes), (char) => char.codePointAt(0) ?? 0),
    );
  } catch {
    return undefined;
  }
}

/** As Unicode, unless some string is not UTF-8. */
export function encodeStrings(strings: readonly Uint8Array[]): { descr: string; data: Uint8Array } {
  const padded = strings.findIndex((bytes) => bytes.at(-1) === 0);
  if (padded >= 0) throw new Error(`string ${padded} ends in a zero byte, which the format would lose`);
  const unicode = codePointsOf(strings);
  const rows: readonly ArrayLike<number>[] = unicode ?? strings;
  const width = rows.reduce((widest, { length }) => Math.max(widest, length), 1);
  const units = new (unicode ? Uint32Array : Uint8Array)(rows.length * width);
  rows.forEach((row, i) => units.set(row, i * width));
  return { descr: `${unicode ? '<U' : '|S'}${width}`, data: new Uint8Array(units.buffer) };
}
