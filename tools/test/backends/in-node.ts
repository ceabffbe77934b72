// The tests that every GPU backend gets in Node.
import path from 'node:path';
import { REFERENCE_CASES } from '../../../packages/models/test/reference-cases';
import { bundleProgram } from '../built';
import { canRun } from '../software-gpus';
import { expectConforming, runConformanceInNode, runsOr } from './conformance';
import { testOutsideSuites } from './outside-suites';
import { runOn, testWithShared, TIME_LIMIT } from './process';

function expectRunsToPass(backend, names) {
  const outfile = bundleProgram(path.join(__dirname, 'model-runs.ts'), `model-runs-${backend}`);
  expect(runOn(backend, [outfile, ...names])).toBe(names.map((name) => `${name}: passed\n`).join(''));
}

/** `env` is for the suites, which run many kernels on little data, and not for the models.
 * `more` declares tests that follow the suites. */
export function describeInNode(backend, { runs, largestModel, env, more }) {
  const models = REFERENCE_CASES.slice(
    0,
    process.env.FULL_SIZE ? Infinity : REFERENCE_CASES.indexOf(largestModel) + 1,
  );
  (canRun(backend) ? describe : describe.skip)(`${backend} in Node`, () => {
    test(
      'conforms, and only the host kernels leave the device',
      () => expectConforming(runConformanceInNode(backend, runsOr(runs), env)),
      TIME_LIMIT,
    );
    testOutsideSuites(backend, env);
    more?.();
    testWithShared('models', 'real models match their references', () => expectRunsToPass(backend, models));
    test(
      '1,000 runs of a small model leave its memory flat',
      () => expectRunsToPass(backend, ['memory']),
      TIME_LIMIT,
    );
  });
}
