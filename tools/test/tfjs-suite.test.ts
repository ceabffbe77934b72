import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { root, runOnBuiltPackages } from './built';

const CASES = 3653;
const TIME_LIMIT = 600_000;

const runner = path.join(root, '../shared/tfjs-suite/run.mjs');
const folder = path.join(root, 'tools/tfjs-suite');
const { behaviour, wording } = JSON.parse(readFileSync(path.join(folder, 'differences.json'), 'utf8'));
const differences = [...behaviour, ...wording];

test('each difference from TensorFlow.js is listed once, with its reason', () => {
  expect(differences.filter(({ reason }) => !reason)).toEqual([]);
  expect(new Set(differences.map((difference) => difference.case)).size).toBe(differences.length);
});

test('we behave differently from TensorFlow.js in at most 40 cases', () => {
  expect(behaviour.length).toBeLessThanOrEqual(40);
});

const canRun = existsSync(runner) || process.env.REQUIRE_SHARED;
if (!canRun) console.warn(`TensorFlow.js's tests are skipped: ${runner} is missing.`);

(canRun ? test : test.skip)(
  "TensorFlow.js's op tests fail exactly where we differ on purpose",
  () => {
    const args = [runner, path.join(folder, 'subject.mjs'), '--group=ops', '--modules=tools', '--at-least=0'];
    const { status, stdout, stderr } = runOnBuiltPackages(args, { timeout: TIME_LIMIT });
    if (status !== 0) throw new Error(`The run did not finish.\n${stdout.slice(-2000)}\n${stderr}`);

    const failures = stdout.split('\n').filter((line) => /^FAIL |: did not load: /.test(line));
    const explains = (difference, line) => line.startsWith(`FAIL ${difference.case}: `);
    expect({
      unlisted: failures.filter((line) => !differences.some((difference) => explains(difference, line))),
      listedButPassing: differences.filter(
        (difference) => !failures.some((line) => explains(difference, line)),
      ),
    }).toEqual({ unlisted: [], listedButPassing: [] });
    expect(stdout).toContain(`cpu: ${CASES - failures.length} of ${CASES} `);
    expect(failures).toHaveLength(differences.length);
  },
  TIME_LIMIT,
);
