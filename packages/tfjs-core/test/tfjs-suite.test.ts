import path from 'node:path';
import { differences, expectListedFailures } from '../../../tools/test/backends/outside-suites';
import { runOn, shared, testWithShared } from '../../../tools/test/backends/process';

const CASES_OF_ALL_GROUPS = 3811;

testWithShared('tfjs-suite', "TensorFlow.js's tests of ops, runtime and io fail only where listed", () => {
  const subject = path.join(__dirname, 'apps/suite-subject.mjs');
  expectListedFailures('cpu', [subject], Object.values(differences).flat(), CASES_OF_ALL_GROUPS);
});

if (process.env.FULL_SIZE) {
  testWithShared('tfjs-suite', "TensorFlow.js's own ops can call every kernel through our engine", () => {
    const subject = path.join(__dirname, 'apps/carried-ops.mjs');
    const args = [subject, '--group=ops', '--modules=tools', '--at-least=0'];
    const stdout = runOn('cpu', [path.join(shared, 'tfjs-suite/run.mjs'), ...args]);
    const failures = [...stdout.matchAll(/^FAIL (.*)/gm)].map(([, line]) => line);
    const unlisted = failures.filter(
      (line) => !differences.behaviour.some((row) => line.startsWith(`${row.case}: `)),
    );
    expect(stdout).toContain(`cpu: ${3653 - failures.length} of 3653 `);
    expect(unlisted).toEqual([
      // Our engine gives zeros for a tensor that no op read.
      expect.stringContaining('reshape outside tf.grads()'),
      // Our kernel takes them.
      expect.stringContaining('einsum more than two input tensors'),
      // That gradient reads a tensor that has been disposed.
      expect.stringContaining('logSigmoid gradient with clones'),
    ]);
  });
}
