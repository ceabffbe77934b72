// The workgroup schedules against the CPU, in each form that a device's traits can call for.
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import '@isotensor/backend-cuda';
import '@isotensor/backend-webgpu';
import { canRun } from '../../../../tools/test/software-gpus';
import { checkAgreement, problems } from './problems';

// The CUDA stand-in also fails on a load out of range and on a race, so it takes the most inputs.
const devices = [
  { backend: 'cuda', form: 'a large GPU', traits: { occupancy: 1 << 18 }, numRuns: 12 },
  { backend: 'cuda', form: 'a small GPU', traits: { occupancy: 256, sharedBytes: 16 * 1024 }, numRuns: 12 },
  {
    backend: 'cuda',
    form: 'a software GPU',
    traits: { hasFastSharedMemory: false, occupancy: 1024 },
    numRuns: 12,
  },
  {
    backend: 'webgpu',
    form: 'a small GPU',
    traits: { hasFastSharedMemory: true, occupancy: 1024 },
    numRuns: 3,
  },
];

const on = (backend) => (compute) => {
  tf.setBackend(backend);
  return compute();
};

for (const [seed, { backend, form, traits, numRuns }] of devices.entries()) {
  (canRun(backend) ? describe : describe.skip)(`${backend} as ${form}`, () => {
    let own;
    beforeAll(async () => {
      expect(await tf.setBackend(backend)).toBe(true);
      own = { ...tf.backend().traits };
      Object.assign(tf.backend().traits, traits);
    });
    afterAll(() => void Object.assign(tf.findBackend(backend).traits, own));

    test.each(Object.keys(problems))('%s', (name) => {
      checkAgreement(problems[name], [on(backend), on('cpu')], {
        seed,
        numRuns: process.env.FULL_SIZE ? numRuns : numRuns / 3,
        endOnFailure: true,
      });
    });
  });
}

afterAll(() => tf.removeBackend('webgpu'));
