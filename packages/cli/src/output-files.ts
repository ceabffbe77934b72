// A model chooses the names of its outputs, but not where files go.
import { lstatSync, mkdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { explaining } from './errors';

/** In code points, of which each takes up to 4 of a file name's 255 bytes. */
const MAX_LENGTH = 60;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|(com|lpt)[\d¹²³])(\.|$)/i;

function safeStem(name: string): string {
  const plain = [...name.replace(/[^\p{L}\p{N}._-]/gu, '_')].slice(-MAX_LENGTH).join('');
  const stem = plain.replace(/^[.-]+|\.{2,}/g, (dots) => '_'.repeat(dots.length));
  return stem === '' || WINDOWS_DEVICE.test(stem) ? `_${stem}` : stem;
}

/** A file name for each output. No two are alike, not even where case and accents' encodings count for nothing. */
function fileNamesFor(names: readonly string[]): Map<string, string> {
  const taken = new Set<string>();
  const keyOf = (stem: string): string => stem.normalize('NFKD').toUpperCase().toLowerCase();
  const isPlain = (name: string): number => Number(safeStem(name) === name);
  const files = new Map<string, string>();
  // A name that needs no change keeps its own file.
  for (const name of names.toSorted((a, b) => isPlain(b) - isPlain(a))) {
    let stem = safeStem(name);
    for (let copy = 2; taken.has(keyOf(stem)); copy++) stem = `${safeStem(name)}-${copy}`;
    taken.add(keyOf(stem));
    files.set(name, `${stem}.npy`);
  }
  return files;
}

/** Makes the folder, and gives the path for each output. None leads out of the folder, or to one of the inputs. */
export function prepareFolder(
  folder: string,
  names: readonly string[],
  inputFiles: readonly string[],
): Map<string, string> {
  explaining(`Cannot make the folder ${folder}`, () => mkdirSync(folder, { recursive: true }));
  const inputs = inputFiles.filter((file) => lstatSync(file, { throwIfNoEntry: false }));
  const paths = new Map([...fileNamesFor(names)].map(([name, file]) => [name, path.join(folder, file)]));
  for (const file of paths.values()) {
    const old = lstatSync(file, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw new Error(`Cannot write ${file}: a link or a folder is in its place.`);
    if (old && inputs.some((input) => realpathSync(input) === realpathSync(file))) {
      throw new Error(`Cannot write ${file}: it is one of the inputs. Choose another --output-dir.`);
    }
  }
  return paths;
}
