// TensorFlow.js's own packages that the build binds to our core, and what ships beside their code.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

export const BOUND = ['tfjs-layers', 'tfjs-data'];
export const NOTICES = 'THIRD-PARTY-NOTICES.txt';

export const { resolve } = createRequire(import.meta.url);

/** The folder that has a bound package's modules and their declarations. */
export const distOf = (name) => path.dirname(resolve(`@tensorflow/${name}`));

const LICENCE_COMMENT = /^\/\*\*\s+\* @license\n([\s\S]*?)\n \* ={5,}/;

/** The notices of the files that were bundled, each once, and the texts of the licences that they name. */
export function noticesOf(files) {
  const sections = BOUND.map((name) => {
    const { version, license } = JSON.parse(readFileSync(path.join(distOf(name), '../package.json'), 'utf8'));
    const comments = files
      .filter((file) => file.startsWith(distOf(name)))
      .flatMap((file) => readFileSync(file, 'utf8').match(LICENCE_COMMENT)?.[1] ?? [])
      .map((comment) => comment.replace(/^ \* ?/gm, '').trim());
    const changed = 'Its imports were changed to lead to Isotensor, and its modules were bundled.';
    return [`@tensorflow/${name} ${version} (${license})`, changed, ...new Set(comments.sort())];
  });
  const [alea] = readFileSync(resolve('seedrandom/lib/alea.js'), 'utf8').match(/^(\/\/.*\n|\n)+/);
  const mit = alea.replace(/^\/\/ ?/gm, '').trim();
  sections.push(
    ['Alea, from seedrandom (MIT), which tfjs-data shuffles with', mit],
    ['The MIT licence', mit.slice(mit.indexOf('Permission is hereby granted'))],
    [readFileSync(new URL('../../../LICENSE', import.meta.url), 'utf8')],
  );
  return sections.map((paragraphs) => paragraphs.join('\n\n')).join(`\n\n${'='.repeat(80)}\n\n`);
}
