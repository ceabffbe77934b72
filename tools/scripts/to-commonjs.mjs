// From an ES module that esbuild printed to CommonJS that loads quickly, since every process in Node pays for that.
//
// esbuild's own form has a `require` for each import of each source file, which Node resolves anew every time, and
// a getter for each export, which V8 compiles when it is first read. None of our exports ever changes.
import { transformSync } from 'esbuild';

const OUR_IMPORT = /^import (?:\* as (\w+)|(\{[^}]*\})) from ("(?:@isotensor|\.)\/[^"]+");$/gm;
/** Plain Jest has no `import()`, so our own files do without. */
const LATE_IMPORT = /\bimport\(("\.\/[^"]+")\)/g;
const EXPORT = /^export \{([^}]*)\};$/m;

function withRequires(code) {
  const modules = new Map();
  return code.replace(OUR_IMPORT, (_, namespace, names, specifier) => {
    const isFirst = !modules.has(specifier);
    if (isFirst) modules.set(specifier, `$required${modules.size}`);
    const module = modules.get(specifier);
    const taken = `var ${namespace ?? names.replaceAll(' as ', ': ')} = ${module};`;
    return isFirst ? `var ${module} = require(${specifier});\n${taken}` : taken;
  });
}

const withPlainExports = (code) =>
  code.replace(
    EXPORT,
    (_, names) => `module.exports = {${names.replace(/([\w$]+) as ([\w$]+)/g, '$2: $1')}};`,
  );

/** esbuild gives a class that refers to itself a second name, which would be minified and show as its `name`. */
function withClassNames(code) {
  const names = [...code.matchAll(/^var (\w+) = class _\1\b/gm)].map(([, name]) => name);
  return names.reduce(
    (text, name) =>
      text.replace(`var ${name} = class _`, 'class _').replace(new RegExp(`\\b_${name}\\b`, 'g'), name),
    code,
  );
}

export function toCommonJs(esModule, banner = '') {
  const own = withRequires(esModule).replace(LATE_IMPORT, 'Promise.resolve().then(() => require($1))');
  const { code } = transformSync(withPlainExports(own), { format: 'cjs', logLevel: 'error' });
  // Without a format, the names at the top level stay, for stack traces. Node prints the line that threw.
  return transformSync(`'use strict';\n${banner}\n${withClassNames(code)}`, {
    minify: true,
    lineLimit: 120,
    target: 'es2022',
  }).code;
}
