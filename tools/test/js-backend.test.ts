/** @seconds 25 */
// The example backend has no schedules and checks every load, so it also tests our portable solutions.
import * as tf from '@isotensor/core';
import '../examples/js-backend/index.mjs';
import { runOnBuiltPackages } from './built';

const COMMAND = ['conformance/bin/isotensor-conformance.mjs', 'tools/examples/js-backend/index.mjs'];

afterEach(() => jest.restoreAllMocks());

test.each(process.env.FULL_SIZE ? [1, 2, 3, 4] : [1])(
  'it passes the built isotensor-conformance command on share %d of 4',
  (share) => {
    const args = ['--shard', `${share}/4`, '--runs', process.env.FULL_SIZE ? '2' : '1', '--json'];
    const options = { timeout: 600_000, maxBuffer: 2 ** 26 };
    const { status, stdout } = runOnBuiltPackages([...COMMAND, ...args], options);
    const { backend, cases } = JSON.parse(stdout);
    expect(cases.filter((each) => each.status !== 'passed')).toEqual([]);
    expect(cases.length).toBeGreaterThan(500);
    expect({ backend, status }).toEqual({ backend: 'js', status: 0 });
  },
);

test('a mean of too many segments is refused at once, though this backend has room to count them', () => {
  const run = tf.backend().run.bind(tf.backend());
  jest.spyOn(tf.backend(), 'run').mockImplementation((source, size, ...rest) => {
    expect(size).toBeLessThan(100);
    return run(source, size, ...rest);
  });
  expect(() => tf.sparse.sparseSegmentMean(tf.ones([1, 4]), [0], [2 ** 30])).toThrow(
    'a tensor holds at most',
  );
});
