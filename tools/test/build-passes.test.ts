import { transformSync } from 'esbuild';
import { quicken } from '../scripts/quicken.mjs';
import { shrink } from '../scripts/shrink/index.mjs';
import { runOnBuiltPackages } from './built';

/** What the module's `run` gives, beside the order in which it called `note`. */
function outcomeOf(code) {
  const [module, notes] = [{ exports: {} }, []];
  const note = (value) => (notes.push(value), value);
  new Function('module', 'note', transformSync(code, { format: 'cjs' }).code)(module, note);
  return { result: module.exports.run(), notes };
}

test.each(
  Object.entries({
    'calls keep their order': `const a = note(1); const b = note(2); return [note(3), b, a];`,
    'a value that may go unread is still made': `const a = note(1); return note(0) && a;`,
    'a value that a loop reads is made once': `const a = note(1); for (let i = 0; i < 3; i++) note(a);`,
    'so is one that a function reads': `const a = note(1); return [0, 0].map(() => a);`,
    'a variable is read after the call that changes it': `let n = 0; const a = [1].map(() => ++n); return [n, a];`,
    'so is a property': `const list = []; const a = list.push(1); return [list.length, a];`,
    'a method in a variable has no this': `const o = { is() { return this === o; } }; const { is } = o; return is();`,
    'a value may become a shorthand property': `const a = note(1); return { a };`,
    'a pattern may have holes and spreads': `const [, b] = [note(1), 2]; const [c, d] = [...[3, 4], 5]; return [b, c, d];`,
    'a function is there before its declaration': `const a = first(); return a; function first() { return second(); } function second() { return note(1); }`,
    'a function keeps its arguments': `function count() { return arguments.length; } return count(1, 2);`,
    'a generator stays one': `function* two() { yield 2; } return [...two()];`,
    'a field without a value is undefined': `class A { a; b = 1; } return [new A().a, new A().b];`,
    'an arrow keeps the this around it': `const o = { is() { return (() => () => this === o)()(); } }; return o.is();`,
    'so does one in a field': `class A { n = 1; get = () => this.n; } const { get } = new A(); return get();`,
    'and one whose parameter reads it': `const o = { n: 1, get() { return ((n = this.n) => n)(); } }; return o.get();`,
    'an arrow keeps the arguments around it': `function count() { return (() => arguments.length)(); } return count(1, 2);`,
    'an arrow may give an object, or a promise': `return [(() => ({ a: 1 }))(), (async () => 1)() instanceof Promise];`,
    'a pattern may hold arrows': `const [a, b] = [() => note(1), () => note(2)]; return [b(), a()];`,
  }),
)('%s', (_, body) => {
  const code = `function run() { ${body} }\nexport { run };`;
  expect(outcomeOf(shrink(code))).toEqual(outcomeOf(code));
  expect(outcomeOf(quicken(code))).toEqual(outcomeOf(code));
});

function exportsOf(specifier) {
  const script = `
    const kindsOf = (exported) => Object.entries(exported).map(
      ([name, value]) => \`\${name}: \${typeof value === 'object' ? kindsOf(value) : typeof value}\`,
    ).sort();
    console.log(JSON.stringify(kindsOf(await import('${specifier}'))));`;
  return JSON.parse(runOnBuiltPackages(['--input-type=module', '--eval', script]).stdout);
}

test.each(['core', 'kernels', 'graph'])("%s exports the same in the browser's build as in Node's", (name) => {
  expect(exportsOf(`./packages/${name}/dist/esm/index.mjs`)).toEqual(exportsOf(`@isotensor/${name}`));
});
