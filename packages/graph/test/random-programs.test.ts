import '@isotensor/backend-cpu';
import '@isotensor/backend-cuda';
import '@isotensor/backend-webgl';
import '@isotensor/backend-webgpu';
import * as tf from '@isotensor/core';
import { canRun } from '../../../tools/test/software-gpus';
import { checkProgram } from './random-program';

// Software GPUs take long over each new shader, so they get few programs, and each its own.
describe.each([
  ['cpu', 0, 100],
  ['cuda', 200, 8],
  ['webgpu', 210, 3],
  ['webgl', 220, 2],
])('on %s', (backend, first, count) => {
  afterAll(() => tf.removeBackend(backend));

  (backend === 'cpu' || canRun(backend) ? test : test.skip)(
    'random programs give the same compiled as eagerly',
    async () => {
      expect(await tf.setBackend(backend)).toBe(true);
      for (let seed = first; seed < first + count; seed++) checkProgram(seed);
    },
    120_000,
  );
});
