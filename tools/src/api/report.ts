// What each package exports, with its signatures, read from the built declarations.
import { existsSync } from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { publishedPackages } from '../release/packages';
import type { Package } from '../release/packages';
import { root } from '../repository';
import { Listing } from './listing';

const HEADER = '// The public API of this package. Do not edit: npm run api writes it, and a test compares.';
/** Entries that serve only our own packages of the same version. */
const PRIVATE = /\/(internal|gpu)$/;

/** The declaration files that an entry of `exports` leads to, under any condition. */
function declarationFiles(target: unknown): string[] {
  if (typeof target === 'string') return /^[^*]*\.d\.ts$/.test(target) ? [target] : [];
  return [...new Set(Object.values(target ?? {}).flatMap(declarationFiles))];
}

interface Entry {
  readonly title: string;
  /** Left out where only the entry's existence counts. */
  readonly file?: string;
}

function entriesOf({ folder, manifest }: Package): Entry[] {
  return Object.entries(manifest.exports).flatMap(([subpath, target]): Entry[] => {
    const title = manifest.name + subpath.slice(1);
    if (PRIVATE.test(subpath)) return [{ title: `${title}: private` }];
    const files = declarationFiles(target).sort();
    if (files.length === 0) return [{ title }];
    return files.map((file, i) => ({
      title: i > 0 ? `${title} in Node` : title,
      file: path.join(root, folder, file),
    }));
  });
}

function reportOf(program: ts.Program, folder: string, entries: readonly Entry[]): string {
  const listing = new Listing(program.getTypeChecker(), path.join(root, folder));
  const sections = entries.map((entry) => {
    const source = entry.file && program.getSourceFile(entry.file);
    if (!source) return `// ${entry.title}`;
    const first = entries.find(({ file }) => file === entry.file);
    if (first !== entry) return `// ${entry.title}: as ${first?.title}`;
    return [`// ${entry.title}`, ...listing.exportsOf(source)].join('\n');
  });
  const reached = listing.reached();
  if (reached.length > 0) sections.push(['// Not exported, but part of the above', ...reached].join('\n'));
  return `${[HEADER, ...sections].join('\n\n')}\n`;
}

/** The text of each package's report, by the file in which it is kept. */
export function apiReports(packages = publishedPackages()): Map<string, string> {
  const entries = packages.map(entriesOf);
  const files = entries.flat().flatMap(({ file }) => file ?? []);
  const missing = files.find((file) => !existsSync(file));
  if (missing) throw new Error(`${missing} is not built. Run npm run build first.`);
  const program = ts.createProgram(files, {
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    noLib: true,
    types: [],
  });
  return new Map(
    packages.map(({ folder }, i) => [`${folder}/api.txt`, reportOf(program, folder, entries[i])]),
  );
}
