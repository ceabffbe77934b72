import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readPhoto } from '@isotensor/cli/internal';
import { annotate } from '../src/demo/annotate';
import { COCO_CLASSES } from '../src/demo/coco-classes';
import { typeset } from '../src/demo/font';
import { writePng } from '../src/demo/write-png';

const folder = mkdtempSync(path.join(os.tmpdir(), 'isotensor-demo-'));
afterAll(() => rmSync(folder, { recursive: true }));

const pixel = ({ width, data }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
const blank = (width, height) => ({ width, height, data: new Uint8Array(4 * width * height).fill(255) });

describe('the picture with boxes', () => {
  const detection = (box) => ({ classId: 41, name: 'cup', score: 0.5, box });

  test('the font can write every class and score', () => {
    expect(COCO_CLASSES).toHaveLength(80);
    expect([COCO_CLASSES[41], COCO_CLASSES[60]]).toEqual(['cup', 'dining table']);
    for (const text of [...COCO_CLASSES, '0123456789%']) {
      expect(typeset(text).strokes.length).toBeGreaterThanOrEqual(text.replaceAll(' ', '').length);
    }
  });

  test('has an outline and a label, and is otherwise the photo', () => {
    const photo = blank(200, 150);
    const picture = annotate(photo, [detection({ left: 20, top: 30, right: 180, bottom: 120 })]);
    const white = [255, 255, 255, 255];
    const colour = pixel(picture, 179, 80);
    expect(colour).not.toEqual(white);
    expect([pixel(picture, 100, 119), pixel(picture, 24, 40)]).toEqual([colour, colour]);
    expect([pixel(picture, 180, 80), pixel(picture, 100, 80)]).toEqual([white, white]);
    expect(picture.data.some((level) => level < 60)).toBe(true);
    expect(photo).toEqual(blank(200, 150));
  });

  test('is written as a PNG that reads back the same', () => {
    const picture = annotate(blank(30, 10), [detection({ left: 25, top: 0, right: 30, bottom: 10 })]);
    const file = path.join(folder, 'out.png');
    writePng(file, picture);
    expect([...readPhoto(file).data]).toEqual([...picture.data]);
    expect(readdirSync(folder).filter((name) => name.startsWith('out'))).toEqual(['out.png']);
  });
});
