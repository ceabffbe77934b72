export const MARKERS = { progressive: 0xc2, restart: 0xd0, end: 0xd9, scan: 0xda, adobe: 0xee };
/** From 0xc0 to 0xcf, these alone do not start a frame. */
const NOT_FRAMES = [0xc4, 0xc8, 0xcc];

interface Frame {
  readonly width: number;
  readonly height: number;
  /** With how densely each is sampled, across and down. */
  readonly components: readonly { id: number; across: number; down: number }[];
}

export interface Header extends Frame {
  /** If the file has Adobe's segment: whether that says that the colours were transformed from RGB or CMYK. */
  readonly adobeTransforms: boolean | undefined;
  /** Where the data of the first scan starts. */
  readonly dataStart: number;
}

function readFrame(marker: number, data: Buffer): Frame {
  if (marker > MARKERS.progressive || data[0] !== 8) {
    throw new Error('it is lossless, arithmetically coded or deeper than 8 bits, which is not supported');
  }
  const components = Array.from({ length: data[5] }, (_, i) => {
    const [id, sampling] = data.subarray(6 + 3 * i);
    return { id, across: sampling >> 4, down: sampling & 15 };
  });
  return { height: data.readUInt16BE(1), width: data.readUInt16BE(3), components };
}

export function readHeader(bytes: Buffer): Header {
  let frame: Frame | undefined;
  let adobeTransforms: boolean | undefined;
  for (let at = 2; at + 4 <= bytes.length;) {
    const marker = bytes[at + 1];
    // Some writers leave stray bytes between segments.
    if (bytes[at] !== 0xff || marker === 0xff || marker === 0) {
      at++;
      continue;
    }
    const data = bytes.subarray(at + 4, (at += 2 + bytes.readUInt16BE(at + 2)));
    if (at > bytes.length) break;
    if (marker >> 4 === 0xc && !NOT_FRAMES.includes(marker)) frame = readFrame(marker, data);
    if (marker === MARKERS.adobe && data.toString('latin1', 0, 5) === 'Adobe') adobeTransforms = data[11] > 0;
    if (marker === MARKERS.scan && frame) return { ...frame, adobeTransforms, dataStart: at };
  }
  throw new Error('it ends before its pixels begin');
}
