// The tests that others wrote, in ../shared.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../built';
import { runOn, shared, testWithShared } from './process';

const TFJS_CASES = 3653;
const subject = path.join(__dirname, 'subject.mjs');

export const differences = JSON.parse(
  readFileSync(path.join(root, 'tools/tfjs-suite/differences.json'), 'utf8'),
);

/** Runs TensorFlow.js's tests, of which exactly those `differing` on this backend must fail. */
export function expectListedFailures(backend, args, differing, total, env) {
  const listed = differing.filter(({ backends }) => backends?.includes(backend) ?? true);
  const runner = path.join(shared, 'tfjs-suite/run.mjs');
  const stdout = runOn(backend, [runner, ...args, '--modules=tools', '--at-least=0'], { env });

  const failures = stdout.split('\n').filter((line) => /^FAIL |: did not load: /.test(line));
  const explains = (difference, line) => line.startsWith(`FAIL ${difference.case}: `);
  expect({
    unlisted: failures.filter((line) => !listed.some((difference) => explains(difference, line))),
    listedButPassing: listed.filter((difference) => !failures.some((line) => explains(difference, line))),
  }).toEqual({ unlisted: [], listedButPassing: [] });
  expect(stdout).toContain(`${backend}: ${total - failures.length} of ${total} `);
  expect(failures).toHaveLength(listed.length);
}

export function testOutsideSuites(backend, env) {
  if (backend === 'cpu' || process.env.FULL_SIZE) {
    testWithShared('tfjs-suite', "TensorFlow.js's op tests fail exactly where we differ on purpose", () => {
      const listed = [...differences.behaviour, ...differences.wording];
      expectListedFailures(backend, [subject, '--group=ops'], listed, TFJS_CASES, env);
    });
  }

  testWithShared('cases', 'the cases from public bug reports pass', () => {
    const stdout = runOn(backend, [path.join(shared, 'cases/run.mjs'), subject], { statuses: [0, 1], env });
    expect(stdout).toMatch(new RegExp(`^${backend}: (\\d+) of \\1 cases pass\\n$`));
  });
}
