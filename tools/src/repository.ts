import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

function rootAbove(folder: string): string {
  if (existsSync(path.join(folder, 'nx.json'))) return folder;
  if (folder === path.dirname(folder)) throw new Error('This tool runs only inside the repository.');
  return rootAbove(path.dirname(folder));
}

/** The repository's folder, whether this code runs from its source or from a bundle in tools/dist. */
export const root = rootAbove(import.meta.url ? path.dirname(fileURLToPath(import.meta.url)) : __dirname);
