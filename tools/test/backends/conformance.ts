// What a run of the conformance suite must show, in Node and in Chromium.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { root } from '../built';
import { runOn } from './process';

/** All that may leave a GPU: strings, sparse and ragged data, and results whose shape depends on values. */
const HOST_OPS = `
  string.staticRegexReplace string.stringNGrams string.stringSplit string.stringToHashBucketFast
  sparse.sparseFillEmptyRows sparse.sparseReshape sparse.sparseSegmentMean sparse.sparseSegmentSum
  raggedGather raggedRange raggedTensorToTensor
  unique whereAsync booleanMaskAsync setdiff1dAsync
  image.nonMaxSuppression image.nonMaxSuppressionPadded image.nonMaxSuppressionWithScore
  image.nonMaxSuppressionAsync image.nonMaxSuppressionPaddedAsync image.nonMaxSuppressionWithScoreAsync
`
  .trim()
  .split(/\s+/);

/** The inputs in a case: the suite's default with FULL_SIZE, and otherwise as many as CI has time for. */
export const runsOr = (inCi) => (process.env.FULL_SIZE ? 40 : inCi);

export function expectConforming({ backend, ok, cases, shard = [1, 1] }) {
  expect(cases.filter(({ status }) => status !== 'passed')).toEqual([]);
  expect(ok).toBe(true);
  expect(cases.length).toBeGreaterThan(shard[1] > 1 ? 2000 / shard[1] : 3000);

  const isOfStrings = ({ op, address }) =>
    /\/(string|strings\/.*)$/.test(address) && !op.startsWith('string.');
  const onHost = new Set(cases.filter((each) => each.host && !isOfStrings(each)).map(({ op }) => op));
  const allowed = backend === 'cpu' ? [] : HOST_OPS.filter((name) => cases.some(({ op }) => op === name));
  expect([...onHost].sort()).toEqual(allowed.sort());
}

/** The report is also left in tools/dist, for its times and for the suite's tables. */
export function runConformanceInNode(backend, runs, env) {
  const command = path.join(root, 'conformance/bin/isotensor-conformance.mjs');
  const args = [command, path.join(__dirname, 'conformance-subject.mjs'), `--runs=${runs}`, '--json'];
  const report = runOn(backend, args, { statuses: [0, 1], env });
  mkdirSync(path.join(root, 'tools/dist'), { recursive: true });
  writeFileSync(path.join(root, `tools/dist/conformance-${backend}.json`), report);
  return JSON.parse(report);
}
