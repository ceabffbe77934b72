import { execFileSync } from 'node:child_process';

/** The JSON that Node prints. Layers and data are bound only in the build, so that is what the tests run. */
export function printedBy(...args) {
  const options = { cwd: __dirname, encoding: 'utf8', maxBuffer: 2 ** 26, timeout: 300_000 } as const;
  return JSON.parse(execFileSync(process.execPath, args, options));
}

/** What the body of an async function returns, in a process where `tf` is the package. */
export function evaluate(body) {
  const run = `(async () => { ${body} })().then((value) => console.log(JSON.stringify(value)))`;
  return printedBy('--eval', `const tf = require('@isotensor/tfjs'); ${run}`);
}
