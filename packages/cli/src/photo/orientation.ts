import type { Picture } from './picture';

const ORIENTATION_TAG = 0x0112;
const ENTRY_BYTES = 12;

/** For each EXIF orientation but the upright 1: which stored axes run backwards, and whether they swap. */
const ORIENTATIONS: Record<number, { flipX?: true; flipY?: true; swap?: true } | undefined> = {
  2: { flipX: true },
  3: { flipX: true, flipY: true },
  4: { flipY: true },
  5: { swap: true },
  6: { swap: true, flipY: true },
  7: { swap: true, flipX: true, flipY: true },
  8: { swap: true, flipX: true },
};

/** Reads the orientation from EXIF data, which is laid out as a TIFF file. Damaged data counts as upright. */
export function exifOrientation(tiff: Uint8Array): number {
  if (tiff.length < 8) return 1;
  const view = new DataView(tiff.buffer, tiff.byteOffset, tiff.length);
  const isLittleEndian = tiff[0] === 'I'.charCodeAt(0);
  const short = (offset: number): number =>
    offset + 2 <= tiff.length ? view.getUint16(offset, isLittleEndian) : 0;
  const directory = view.getUint32(4, isLittleEndian);
  for (let i = 0; i < short(directory); i++) {
    const entry = directory + 2 + i * ENTRY_BYTES;
    if (short(entry) === ORIENTATION_TAG) return short(entry + 8);
  }
  return 1;
}

/** Turns a picture the way that its camera was held. */
export function upright(stored: Picture, orientation: number): Picture {
  const turn = ORIENTATIONS[orientation];
  if (!turn) return stored;
  const [width, height] = turn.swap ? [stored.height, stored.width] : [stored.width, stored.height];
  const data = new Uint8Array(stored.data.length);
  for (let row = 0; row < stored.height; row++) {
    const y = turn.flipY ? stored.height - 1 - row : row;
    for (let column = 0; column < stored.width; column++) {
      const x = turn.flipX ? stored.width - 1 - column : column;
      const from = 4 * (row * stored.width + column);
      const to = 4 * (turn.swap ? x * width + y : y * width + x);
      for (let channel = 0; channel < 4; channel++) data[to + channel] = stored.data[from + channel];
    }
  }
  return { width, height, data };
}
