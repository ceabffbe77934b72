// Turns an entry into the script that a page or a Web Worker runs.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import type { Plugin } from 'esbuild';
import { root } from '../repository';

/**
 * A module whose default export is `(argument, send) => result`: a file's path, or its text.
 * The argument, the result and whatever is passed to `send` are plain data.
 */
export type Entry = string | { readonly code: string };

/** Where `@isotensor/*` leads: to the TypeScript, or to what `npm run build` made of it. */
export type Packages = 'source' | 'built';

const ENTRY = 'isotensor:entry';

const SCRIPT = `
import main from '${ENTRY}';
export default main;
if (typeof document === 'undefined') {
  onmessage = async ({ data }) => {
    try {
      postMessage({ result: await main(data, (message) => postMessage({ message })) });
    } catch (error) {
      postMessage({ error: String(error?.stack ?? error) });
    }
  };
  postMessage({ started: true });
}`;

function sourceOf(name: string): string | undefined {
  const { compilerOptions } = JSON.parse(readFileSync(path.join(root, 'tsconfig.json'), 'utf8'));
  const [file] = (compilerOptions.paths as Record<string, string[]>)[name] ?? [];
  return file && path.join(root, file.replace('.node.ts', '.ts'));
}

function resolver(entry: Entry, packages: Packages): Plugin {
  return {
    name: 'isotensor',
    setup(bundler) {
      bundler.onResolve({ filter: new RegExp(`^${ENTRY}$`) }, () =>
        typeof entry === 'string' ? { path: path.resolve(entry) } : { path: 'entry.ts', namespace: 'text' },
      );
      if (typeof entry !== 'string') {
        const loaded = { contents: entry.code, loader: 'ts', resolveDir: root } as const;
        bundler.onLoad({ filter: /./, namespace: 'text' }, () => loaded);
      }
      if (packages === 'source')
        bundler.onResolve({ filter: /^@isotensor\// }, ({ path: name }) => ({ path: sourceOf(name) }));
    },
  };
}

export async function bundleForBrowser(entry: Entry, packages: Packages): Promise<string> {
  const { outputFiles } = await build({
    stdin: { contents: SCRIPT, resolveDir: root },
    absWorkingDir: root,
    bundle: true,
    format: 'esm',
    platform: 'browser',
    tsconfig: path.join(root, 'tsconfig.base.json'),
    nodePaths: [path.join(root, 'node_modules')],
    plugins: [resolver(entry, packages)],
    logLevel: 'silent',
    write: false,
  });
  return outputFiles[0].text;
}
