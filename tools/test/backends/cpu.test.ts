/** @seconds 15 */
import { differences, testOutsideSuites } from './outside-suites';

const listed = Object.values(differences).flat();

test('each difference from TensorFlow.js is listed once, with its reason', () => {
  expect(listed.filter(({ reason }) => !reason)).toEqual([]);
  expect(new Set(listed.map((difference) => difference.case)).size).toBe(listed.length);
});

test('we behave differently from TensorFlow.js in at most 40 cases', () => {
  expect(differences.behaviour.length).toBeLessThanOrEqual(40);
});

testOutsideSuites('cpu');
