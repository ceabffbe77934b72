// A .npy file starts with a magic string, a version, and the length and text of a Python dictionary.
import { refuseStandIn } from '../files/stand-ins';
import { joined, viewOf } from './bytes';

export interface NpyHeader {
  /** NumPy's name for the dtype, such as `<f4`. */
  readonly descr: string;
  readonly fortranOrder: boolean;
  readonly shape: readonly number[];
}

const MAGIC = [0x93, ...new TextEncoder().encode('NUMPY')];
const ALIGNMENT = 64;

const ENTRY = /u?(['"])(\w+)\1\s*:\s*(?:u?(['"])(.*?)\3|(True|False)|\(([^()]*)\))\s*(?:,\s*|$)/y;

/** Python 2 wrote an L after some numbers. */
function parseSizes(tuple: string): number[] {
  const items = tuple.split(',').map((item) => item.trim());
  if (items.at(-1) === '') items.pop();
  return items.map((item) => (/^-?\d+L?$/.test(item) ? parseInt(item) : NaN));
}

function parseDictionary(text: string): NpyHeader {
  const body = text.startsWith('{') && text.endsWith('}') ? text.slice(1, -1).trim() : '';
  const entries = new Map<string, unknown>();
  ENTRY.lastIndex = 0;
  while (ENTRY.lastIndex < body.length) {
    const match = ENTRY.exec(body);
    if (!match && /descr['"]\s*:\s*\[/.test(body)) {
      throw new Error('it holds a structured array. Save each of its fields on its own.');
    }
    if (!match) throw new Error('its header is damaged');
    const [, , key, , quoted, truth, tuple] = match;
    entries.set(key, quoted ?? (truth ? truth === 'True' : parseSizes(tuple)));
  }
  const [descr, fortranOrder, shape] = ['descr', 'fortran_order', 'shape'].map((key) => entries.get(key));
  if (typeof descr === 'string' && typeof fortranOrder === 'boolean' && Array.isArray(shape)) {
    return { descr, fortranOrder, shape };
  }
  throw new Error('its header is damaged: it must give descr, fortran_order and shape');
}

function refuseOtherFormat(bytes: Uint8Array): never {
  if (bytes.length === 0) throw new Error('the file is empty');
  refuseStandIn(bytes);
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b;
  throw new Error(isZip ? 'it is a .npz archive. Unzip it to get its .npy files.' : 'it is not a .npy file');
}

export function splitNpy(bytes: Uint8Array): { header: NpyHeader; data: Uint8Array } {
  if (MAGIC.some((byte, i) => bytes[i] !== byte)) refuseOtherFormat(bytes);
  if (bytes.length < 12) throw new Error('it is cut short');
  const [major, minor] = bytes.subarray(MAGIC.length);
  if (major < 1 || major > 3 || minor !== 0) {
    throw new Error(`its version is ${major}.${minor}, and only 1.0, 2.0 and 3.0 exist`);
  }
  const view = viewOf(bytes);
  const [start, length] = major === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  if (start + length > bytes.length) throw new Error('it is cut short, within its header');
  const text = new TextDecoder().decode(bytes.subarray(start, start + length)).trim();
  // Far more than any array without fields needs, and little enough for the pattern to be quick.
  if (text.length > 10_000) throw new Error('its header is longer than 10,000 characters');
  return { header: parseDictionary(text), data: bytes.subarray(start + length) };
}

/** Version 1, which every reader knows. */
export function encodeNpyHeader(descr: string, shape: readonly number[]): Uint8Array {
  const sizes = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const text = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${sizes}), }`;
  const length = Math.ceil((10 + text.length + 1) / ALIGNMENT) * ALIGNMENT - 10;
  const start = Uint8Array.of(...MAGIC, 1, 0, length & 255, length >> 8);
  return joined([start, new TextEncoder().encode(`${text.padEnd(length - 1)}\n`)]);
}
