import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { train } from '../src/convnet/train';

test('the example network learns its shapes with flat memory, and leaves nothing', () => {
  const reports = [...train(200)];
  expect(reports.at(-1).accuracy).toBeGreaterThan(0.95);
  for (const { memory } of reports) expect(memory).toEqual(reports[0].memory);
  expect(tf.memory().numTensors).toBe(0);
});
