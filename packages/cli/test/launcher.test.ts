// The built command, in processes of its own.
import path from 'node:path';
import { root, runOnBuiltPackages } from '../../../tools/test/built';
import { file, modelOf, node, placeholder } from './scratch';

const launcher = path.join(root, 'packages/cli/bin/isotensor.mjs');
const launch = (args, options) => runOnBuiltPackages([launcher, ...args], options);

test("it reads the standard input, and runs a user's own op", () => {
  const ops = file(
    'ops.cjs',
    `const { registerOp } = require(${JSON.stringify(path.join(root, 'packages/models'))});
    registerOp('Twice', { run: ([x]) => x.mul(2) });`,
  );
  const model = modelOf(placeholder('x', [2]), node('y', 'Twice', 'x'));
  const { status, stdout } = launch(['run', model, '--import', ops, '-i', '-', '--json'], { input: '1 2' });
  expect([status, JSON.parse(stdout).outputs[0].values]).toEqual([0, [2, 4]]);
  expect(launch(['run', model, '-i', '-'], { input: '1 2' })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('Twice is not supported'),
  });
});

test('doctor examines every backend, and outlives one that ends its process', () => {
  const crash = file('crash.cjs', `if (/=(webgl|webgpu)/.test(process.argv.join())) process.exit(7);`);
  const { status, stdout } = launch(['doctor', '--json', '--import', crash]);
  const [cpu, cuda, , webgl] = JSON.parse(stdout).backends;
  expect([status, cpu.works, cuda.name, typeof (cuda.device ?? cuda.problem)]).toEqual([
    0,
    true,
    'cuda',
    'string',
  ]);
  expect(webgl).toEqual({ name: 'webgl', works: false, problem: expect.stringContaining('exit code 7') });
});
