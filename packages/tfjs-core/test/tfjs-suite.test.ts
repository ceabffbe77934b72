import path from 'node:path';
import { differences, expectListedFailures } from '../../../tools/test/backends/outside-suites';
import { testWithShared } from '../../../tools/test/backends/process';

const CASES_OF_ALL_GROUPS = 3811;

testWithShared('tfjs-suite', "TensorFlow.js's tests of ops, runtime and io fail only where listed", () => {
  const subject = path.join(__dirname, 'apps/suite-subject.mjs');
  expectListedFailures('cpu', [subject], Object.values(differences).flat(), CASES_OF_ALL_GROUPS);
});
