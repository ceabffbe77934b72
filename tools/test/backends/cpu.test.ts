/** @seconds 50 */
import { configureCpu } from '@isotensor/backend-cpu';
import { tiersHere } from '../../../packages/backend-cpu/test/tiers';
import { expectConforming, runConformanceInNode, runsOr } from './conformance';
import { differences, testOutsideSuites } from './outside-suites';
import { TIME_LIMIT } from './process';

const listed = Object.values(differences).flat();

test('each difference from TensorFlow.js is listed once, with its reason', () => {
  expect(listed.filter(({ reason }) => !reason)).toEqual([]);
  expect(new Set(listed.map((difference) => difference.case)).size).toBe(listed.length);
});

test('we behave differently from TensorFlow.js in at most 40 cases', () => {
  expect(differences.behaviour.length).toBeLessThanOrEqual(40);
});

testOutsideSuites('cpu');

// The best tier has the whole suite in conformance/test.
for (const tier of tiersHere().filter((each) => each !== configureCpu().tier)) {
  test(
    `the ${tier} tier conforms`,
    () => expectConforming(runConformanceInNode('cpu', runsOr(1), { ISOTENSOR_CPU: tier })),
    TIME_LIMIT,
  );
}
