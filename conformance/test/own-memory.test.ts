// The CPU backend plays a device whose memory the host cannot see.
import '@isotensor/backend-cpu';
import { runConformance } from '@isotensor/conformance';
import * as tf from '@isotensor/core';
import { supportRows } from '../src/report/support';
import { specs } from '../src/specs';
import { install } from './faults/tamper';

beforeAll(() => {
  tf.backend().schedules = {};
  tf.backend().peek = () => undefined;
});

const failures = ({ cases }) => cases.filter(({ status }) => status !== 'passed');

async function withFault(fault, only) {
  const restore = install(fault);
  return runConformance('cpu', { only, runs: 4 }).finally(restore);
}

test('indices that only the device holds read 0 or drop the write', async () => {
  const only = specs.filter(({ unseen }) => unseen).map(({ op }) => `${op}/refuses`);
  expect(failures(await runConformance('cpu', { only }))).toEqual([]);
});

test('each result for unseen integers belongs to a refusal', () => {
  const strays = specs.flatMap(({ unseen = {}, refuses }) =>
    Object.keys(unseen).filter((name) => !refuses[name]),
  );
  expect(strays).toEqual([]);
});

test('a device that clamps an index is caught', async () => {
  const broken = ({ run, x, indices, axis }) =>
    run({ indices: tf.clipByValue(indices, 0, Math.max(0, x.shape[axis] - 1)) });
  const [{ message }] = failures(await withFault({ kernel: 'GatherV2', broken }, 'gather/refuses'));
  expect(message).toContain('only on the device');
});

test('the table marks the ops that read their inputs back', async () => {
  const broken = ({ x }) => tf.tensor(x.dataSync().map(Math.tanh), x.shape);
  const only = ['tanh', 'reverse', 'unique', 'string.stringSplit'].map((op) => `${op}/values`);
  const rows = supportRows([await withFault({ kernel: 'Tanh', broken }, only)]);
  expect(Object.fromEntries(rows.map(({ op, cells }) => [op, cells[0].text]))).toEqual({
    reverse: '✓',
    'string.stringSplit': '✓ host',
    tanh: '✓ host',
    unique: '✓ host',
  });
});
