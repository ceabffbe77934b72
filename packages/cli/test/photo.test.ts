import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readPhoto } from '@isotensor/cli/internal';
import jpeg from 'jpeg-js';

const folder = mkdtempSync(path.join(os.tmpdir(), 'isotensor-photo-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** Each is 32×16, with one colour on the left and another on the right. */
const sample = (name) => readFileSync(path.join(__dirname, 'photos', name));

function read(bytes) {
  const file = path.join(folder, 'photo');
  writeFileSync(file, bytes);
  return readPhoto(file);
}

const pixel = ({ width, data }, x, y) => [...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];
const grey = (level) => [level, level, level];
const blank = (width, height) => ({ width, height, data: new Uint8Array(4 * width * height).fill(255) });

describe('reading a photo', () => {
  const red = [200, 30, 60];
  const blue = [20, 90, 220];

  test.each([
    ['progressive.jpg', red, blue],
    ['grey.jpg', grey(50), grey(200)],
    ['palette.png', red, blue],
    ['grey.png', grey(50), grey(200)],
    ['grey-16-bit.png', grey(50), grey(200)],
    ['alpha.png', red, grey(204)],
  ])('%s is known by its content, and becomes opaque RGBA', (name, left, right) => {
    const photo = read(sample(name));
    const near = (colour) => [
      ...colour.map((level) => expect.closeTo(level, name.endsWith('jpg') ? -1 : 9)),
      255,
    ];
    expect([photo.width, photo.height]).toEqual([32, 16]);
    expect([pixel(photo, 4, 8), pixel(photo, 28, 8)]).toEqual([near(left), near(right)]);
  });

  test('bytes after the end of a PNG are ignored', () => {
    expect(read(Buffer.concat([sample('grey.png'), Buffer.from('more')]))).toEqual(read(sample('grey.png')));
  });

  test.each([
    ['an empty file', Buffer.alloc(0), 'is neither a JPEG nor a PNG'],
    ['a GIF', Buffer.from('GIF89a and so on'), 'is neither a JPEG nor a PNG'],
    ['half a PNG', sample('alpha.png').subarray(0, 60), 'it is cut short'],
    ['a damaged PNG', sample('alpha.png').fill(7, 45, 60), 'Cannot decode the PNG'],
    ['a huge PNG', sample('alpha.png').fill(1, 16, 24), 'more than 100 megapixels'],
    ['half a JPEG', sample('progressive.jpg').subarray(0, 300), 'Cannot decode the JPEG'],
  ])('%s is refused in one line that names the file', (_, bytes, message) => {
    expect(() => read(bytes)).toThrow(message);
    expect(() => read(bytes)).toThrow(/^.*photo.*$/);
  });

  test('a missing file is refused', () => {
    expect(() => readPhoto('absent.jpg')).toThrow('Cannot read absent.jpg: no such file or directory');
  });
});

describe('EXIF orientation', () => {
  // Stored as 32×16 in four shades of grey: quarters 0 and 1 above, 2 and 3 below.
  const stored = blank(32, 16);
  stored.data = stored.data.map((_, i) => 80 * ((i % 128 < 64 ? 0 : 1) + (i < 1024 ? 0 : 2)));
  const plain = jpeg.encode(stored, 95).data;

  function readWithExif(tiff) {
    const body = Buffer.concat([Buffer.from('Exif\0\0'), Buffer.from(tiff.replaceAll(' ', ''), 'hex')]);
    const photo = read(
      Buffer.from([0xff, 0xd8, 0xff, 0xe1, 0, body.length + 2, ...body, ...plain.subarray(2)]),
    );
    const shade = (x, y) => Math.round(pixel(photo, x * photo.width, y * photo.height)[0] / 80);
    return [photo.width, [0.25, 0.75].map((y) => `${shade(0.25, y)}${shade(0.75, y)}`).join('/')];
  }

  test.each([
    [1, 32, '01/23'],
    [2, 32, '10/32'],
    [3, 32, '32/10'],
    [4, 32, '23/01'],
    [5, 16, '02/13'],
    [6, 16, '20/31'],
    [7, 16, '31/20'],
    [8, 16, '13/02'],
  ])('%i is honoured in both byte orders', (code, ...expected) => {
    expect(readWithExif(`4d4d 002a 00000008 0001 0112 0003 00000001 000${code}0000`)).toEqual(expected);
    expect(readWithExif(`4949 2a00 08000000 0100 1201 0300 01000000 0${code}000000`)).toEqual(expected);
  });

  test.each(['4d4d', '4d4d 002a ffffffff', '4d4d 002a 00000008 ffff 0112'])(
    'damaged as %s is ignored',
    (tiff) => {
      expect(readWithExif(tiff)).toEqual([32, '01/23']);
    },
  );
});
