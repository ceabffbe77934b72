import { readFileSync } from 'node:fs';
import path from 'node:path';
import { runOnBuiltPackages } from '../../../tools/test/built';
import { canRun } from '../../../tools/test/software-gpus';

(canRun('cuda') ? test : test.skip)("the README's example prints what it says, on the built package", () => {
  const [, code] = readFileSync(path.join(__dirname, '../README.md'), 'utf8').match(/```js\n([^]*?)```/);
  const { stdout, stderr } = runOnBuiltPackages(['--input-type=module', '--eval', code]);
  expect({ stdout, stderr }).toEqual({ stdout: `${code.match(/\/\/ (.*)/)[1]}\n`, stderr: '' });
});
