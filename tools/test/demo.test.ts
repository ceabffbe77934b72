import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { detect } from '../src/demo/detector';
import { DEFAULT_PHOTO, detectorFile } from '../src/demo/files';
import { readPhoto } from '@isotensor/cli/internal';

test('the best two finds on the default photo are the cup and the dining table', async () => {
  const { detections } = await detect(detectorFile(), readPhoto(DEFAULT_PHOTO));
  const [cup, table] = detections;
  expect(cup).toMatchObject({ classId: 41, name: 'cup' });
  expect(table).toMatchObject({ classId: 60, name: 'dining table' });
  // The way of resizing the photo moves a score by about 0.01.
  expect(Math.abs(cup.score - 0.47)).toBeLessThan(0.02);
  expect(Math.abs(table.score - 0.41)).toBeLessThan(0.02);
  const { left, top, right, bottom } = cup.box;
  expect([left, top, right, bottom]).toEqual([166, 22, 411, 259].map((edge) => expect.closeTo(edge, -1)));
  expect(detections.filter(({ name }) => name === 'cup')).toHaveLength(1);
  expect(tf.memory().numTensors).toBe(0);
});
