import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { root } from '../repository';

/** The gzipped bytes of an app that holds all of core and one backend, made from the built packages. */
export function sizeWith(backend: string): number {
  const contents = `import * as tf from '@isotensor/core'; import '@isotensor/backend-${backend}'; self.tf = tf;`;
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: root },
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'browser',
    // Ours would lead the packages' names to their source.
    tsconfigRaw: {},
    write: false,
  });
  return gzipSync(outputFiles[0].contents).length;
}
