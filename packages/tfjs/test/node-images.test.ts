import { readFileSync } from 'node:fs';
import { crc32, deflateSync } from 'node:zlib';
import * as tf from '@isotensor/tfjs-core';
import fc from 'fast-check';
import { GifWriter } from 'omggif';
import { decodeBmp, decodeGif, decodeImage, decodeJpeg, decodePng } from '../src/node/images/decode';
import { encodeJpeg, encodePng } from '../src/node/images/encode';

const uint32 = (value) => Buffer.of(value >>> 24, value >>> 16, value >>> 8, value);

function png({ width = 2, height = 1, depth = 8, colourType, interlace = 0 }, rows, others = {}) {
  const header = Buffer.concat([
    uint32(width),
    uint32(height),
    Buffer.of(depth, colourType, 0, 0, interlace),
  ]);
  const chunks = Object.entries({ IHDR: header, ...others, IDAT: deflateSync(Buffer.from(rows)), IEND: [] });
  const bodies = chunks.map(([type, data]) => Buffer.concat([Buffer.from(type), Buffer.from(data)]));
  const parts = bodies.flatMap((body) => [uint32(body.length - 4), body, uint32(crc32(body))]);
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...parts]);
}

/** One pixel wide, with the rows from the bottom up. */
function bmp(bits, rows) {
  const header = Buffer.alloc(54);
  header.write('BM');
  for (const [at, value] of [
    [10, 54],
    [14, 40],
    [18, 1],
    [22, rows.length / 4],
    [26, 1 + (bits << 16)],
  ]) {
    header.writeUInt32LE(value, at);
  }
  return Buffer.concat([header, Buffer.from(rows)]);
}

function gif(width, height, frames) {
  const bytes = Buffer.alloc(100 + 4 * width * height * frames.length + 40 * frames.length);
  const writer = new GifWriter(bytes, width, height, { palette: [0xff0000, 0x00ff00, 0x0000ff, 0xffffff] });
  for (const frame of frames) writer.addFrame(...frame);
  return bytes.subarray(0, writer.end());
}

const [RED, GREEN, BLUE, BLACK] = [
  [255, 0, 0],
  [0, 255, 0],
  [0, 0, 255],
  [0, 0, 0],
];
const photo = (height, width, channels) =>
  tf
    .buffer(
      [height, width, channels],
      'int32',
      Int32Array.from({ length: height * width * channels }, (_, i) => {
        const [y, x] = [Math.floor(i / channels / width), Math.floor(i / channels) % width];
        return 128 + 100 * Math.sin(x / 9 + y / 13 + (i % channels));
      }),
    )
    .toTensor();
const distance = (a, b) => tf.max(tf.abs(tf.sub(a, b))).arraySync();

describe('PNG', () => {
  test.each([1, 2, 3, 4])('with %i channels comes back exactly', async (channels) => {
    const image = photo(5, 7, channels);
    const back = decodeImage(await encodePng(image, 9));
    expect([back.dtype, back.arraySync()]).toEqual(['int32', image.arraySync()]);
  });

  const palette = { PLTE: [...RED, ...GREEN] };
  test.each([
    ['colour as grey', png({ colourType: 2 }, [0, ...RED, 9, 9, 9]), 1, [[76], [9]]],
    [
      'grey as RGBA',
      png({ colourType: 0, depth: 1 }, [0, 0x40]),
      4,
      [
        [...BLACK, 255],
        [255, 255, 255, 255],
      ],
    ],
    ['16 bits', png({ colourType: 0, depth: 16 }, [0, 1, 255, 255, 0]), 0, [[1], [255]]],
    ['a palette', png({ colourType: 3 }, [0, 1, 0], palette), 0, [GREEN, RED]],
    [
      'a palette with alpha',
      png({ colourType: 3 }, [0, 1, 0], { ...palette, tRNS: [7] }),
      0,
      [
        [...GREEN, 255],
        [...RED, 7],
      ],
    ],
    ['a transparent colour', png({ colourType: 0 }, [0, 200, 3], { tRNS: [0, 200] }), 0, [[200], [3]]],
    ['interlacing', png({ colourType: 0, interlace: 1 }, [0, 5, 0, 6]), 0, [[5], [6]]],
    ['bytes after its end', Buffer.concat([png({ colourType: 0 }, [0, 5, 6]), uint32(1)]), 0, [[5], [6]]],
  ])('reads %s', (_, bytes, channels, row) => {
    expect(decodePng(bytes, channels).arraySync()).toEqual([row]);
  });

  test('floats are cut to bytes', async () => {
    const bytes = await encodePng(tf.tensor([-3, 1.9, 300], [1, 1, 3]));
    expect(decodePng(bytes).arraySync()).toEqual([[[0, 1, 255]]]);
  });
});

describe('JPEG', () => {
  const image = photo(47, 33, 3);

  test('comes back nearly, in colour, in grey and shrunk', async () => {
    const [bytes, grey] = [await encodeJpeg(image, 'rgb', 100), photo(9, 9, 1)];
    expect(distance(decodeJpeg(bytes), image)).toBeLessThanOrEqual(4);
    expect(distance(decodeJpeg(await encodeJpeg(grey, '', 100), 1), grey)).toBeLessThanOrEqual(2);
    const means = tf.avgPool(tf.cast(image, 'float32'), 2, 2, 'same');
    expect(distance(decodeJpeg(bytes, 3, 2), means)).toBeLessThanOrEqual(4);
  });

  // Pillow wrote these from a gradient, and libjpeg gave the pixels.
  test.each(['halved', 'progressive', 'rgb'])('%s.jpg has the pixels that libjpeg finds in it', (name) => {
    const [found, wanted] = ['jpg', 'png'].map((end) =>
      decodeImage(readFileSync(`${__dirname}/images/${name}.${end}`)),
    );
    expect(distance(found, wanted)).toBeLessThanOrEqual(3);
  });

  test('holds its density and its XMP', async () => {
    const bytes = Buffer.from(await encodeJpeg(image, '', 0, false, false, true, 'cm', 7, 300, '<x/>'));
    expect([...bytes.subarray(13, 18)]).toEqual([2, 0, 7, 1, 44]);
    expect([bytes.includes('xap/1.0/\0<x/>'), decodeJpeg(bytes).shape]).toEqual([true, image.shape]);
  });

  test('that is cut short is refused, or recovered on request', async () => {
    const whole = await encodeJpeg(image);
    const cut = whole.subarray(0, whole.length - 400);
    expect(decodeJpeg(whole.subarray(0, -2)).shape).toEqual(image.shape);
    expect(() => decodeJpeg(cut)).toThrow('cut short');
    const [rows, wanted] = [decodeJpeg(cut, 3, 1, true, true), decodeJpeg(whole)].map((t) => t.arraySync());
    expect(rows.slice(0, 16)).toEqual(wanted.slice(0, 16));
    expect(new Set(rows.slice(-4).flat(2))).toEqual(new Set([128]));
  });
});

test('a BMP is read from the bottom up, blue first', () => {
  expect(decodeBmp(bmp(24, [...RED, 0, ...GREEN, 0])).arraySync()).toEqual([[GREEN], [BLUE]]);
  expect(decodeImage(bmp(24, [...RED, 0]), 4).arraySync()).toEqual([[[...BLUE, 255]]]);
  expect(decodeBmp(bmp(32, [1, 2, 3, 255])).arraySync()).toEqual([[[3, 2, 1, 255]]]);
});

test("each of a GIF's frames is the whole picture at that time", () => {
  const bytes = gif(2, 1, [
    [0, 0, 2, 1, [0, 1]],
    [0, 0, 2, 1, [3, 2], { transparent: 3, disposal: 3 }],
    [0, 0, 1, 1, [2], { disposal: 2 }],
    [1, 0, 1, 1, [0]],
  ]);
  const frames = [
    [RED, GREEN],
    [RED, BLUE],
    [BLUE, GREEN],
    [BLACK, RED],
  ].map((row) => [row]);
  expect([decodeGif(bytes).arraySync(), decodeImage(bytes).arraySync()]).toEqual([frames, frames]);
  expect(decodeImage(bytes, 3, 'int32', false).arraySync()).toEqual(frames[0]);
});

const noise = (count) => Array.from({ length: count }, (_, i) => Math.imul(i * i, 2654435761) >>> 30);

test('a GIF that fills its table of codes is read', () => {
  const reds = decodeGif(gif(200, 200, [[0, 0, 200, 200, noise(40000)]]))
    .dataSync()
    .filter((_, i) => i % 3 === 0);
  expect(noise(40000).every((index, i) => reds[i] === (index % 3 === 0 ? 255 : 0))).toBe(true);
});

test.each([
  ['a text', () => decodeImage(Buffer.from('<html>')), /not a JPEG, a PNG, a GIF or a BMP/],
  ['a path', () => decodeImage('cat.png'), /expected the bytes/],
  ['a dtype', () => decodeImage(bmp(24, RED), 3, 'float32'), /dtype must be int32/],
  [
    'a huge PNG',
    () => decodeImage(png({ colourType: 0, width: 10000, height: 10000 }, [0])),
    /too few bytes/,
  ],
  ['missing rows', () => decodeImage(png({ colourType: 0, height: 2 }, [0, 1, 2])), /too few rows/],
  [
    'a bomb',
    () => decodeImage(png({ colourType: 0, interlace: 1 }, Buffer.alloc(1e6))),
    /cannot read the PNG/,
  ],
])('%s is refused', (_, decode, message) => expect(decode).toThrow(message));

test('a damaged file gives a picture or an error that names it, and leaks nothing', async () => {
  const image = photo(9, 9, 3);
  const files = [
    await encodePng(image),
    await encodeJpeg(image),
    bmp(24, noise(8)),
    gif(9, 9, [[0, 0, 9, 9, noise(81)]]),
  ];
  const before = tf.memory().numTensors;
  const damages = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
  const survives = (file, changes, length) => {
    const bytes = Uint8Array.from(file).subarray(0, length);
    for (const [at, value] of changes) bytes[at % file.length] = value;
    try {
      decodeImage(bytes).dispose();
    } catch (error) {
      expect(error.message).toMatch(/^decodeImage: (cannot read|the \d+ bytes are not)/);
    }
  };
  // The GIF decoder prints a warning for a frame with pixels to spare.
  jest.spyOn(console, 'log').mockImplementation(() => {});
  const numRuns = process.env.FULL_SIZE ? 20000 : 400;
  fc.assert(fc.property(fc.constantFrom(...files), damages, fc.nat(2000), survives), { seed: 1, numRuns });
  expect(tf.memory().numTensors).toBe(before);
});
