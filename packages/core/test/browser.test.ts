import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';
import { counts, expectThrowsCleanly } from './support';

const data = Uint8Array.of(1, 2, 3, 4, 5, 6, 7, 255);

class FakeCanvas {
  pixels;
  constructor(
    public width = 0,
    public height = 0,
  ) {}
  getContext() {
    return {
      canvas: this,
      createImageData: (width, height) => ({
        width,
        height,
        data: new Uint8ClampedArray(4 * width * height),
      }),
      putImageData: (image) => (this.pixels = image.data),
      getImageData: (_x, _y, width, height) => ({ width, height, data: this.pixels }),
      drawImage: (source) => (this.pixels = source.frame),
    };
  }
}

describe('fromPixels', () => {
  test.each([
    [
      undefined,
      [
        [
          [1, 2, 3],
          [5, 6, 7],
        ],
      ],
    ],
    [1, [[[1], [5]]]],
    [
      4,
      [
        [
          [1, 2, 3, 4],
          [5, 6, 7, 255],
        ],
      ],
    ],
  ])('takes %s channels', (channels, expected) => {
    const image = tf.browser.fromPixels({ data, width: 2, height: 1 }, channels);
    expect([image.dtype, image.arraySync()]).toEqual(['int32', expected]);
  });

  test.each([
    [5, 3, /expected an image/],
    [null, 3, /expected an image/],
    [{ data, width: 3, height: 1 }, 3, /12 bytes of RGBA, but found 8/],
    [{ data, width: 2, height: 1 }, 5, /numChannels/],
    [{ videoWidth: 0, videoHeight: 0, readyState: 0 }, 3, /has not loaded/],
    [{ displayWidth: 0, displayHeight: 0, close() {} }, 3, /is closed/],
    [{ width: 2, height: 1 }, 3, /no canvas here/],
  ])('refuses bad input (%#)', (source, channels, message) => {
    expectThrowsCleanly(() => tf.browser.fromPixels(source, channels), message);
  });

  test('reads a video at its own size, and waits for an image', async () => {
    globalThis.OffscreenCanvas = FakeCanvas;
    const video = { width: 300, height: 150, videoWidth: 1, videoHeight: 2, readyState: 4, frame: data };
    expect(tf.browser.fromPixels(video, 1).arraySync()).toEqual([[[1]], [[5]]]);
    const image = {
      naturalWidth: 0,
      decode: async () => Object.assign(image, { naturalWidth: 2, width: 2, height: 1, frame: data }),
    };
    expect((await tf.browser.fromPixelsAsync(image)).shape).toEqual([1, 2, 3]);
  });

  test('names itself when an image fails to load', async () => {
    const image = { naturalWidth: 0, width: 0, height: 0, decode: () => Promise.reject(new Error('bad')) };
    await expect(tf.browser.fromPixelsAsync(image)).rejects.toThrow(/^fromPixels: .*has not loaded/);
  });

  test("takes no context of a browser's canvas", () => {
    globalThis.OffscreenCanvas = FakeCanvas;
    const canvas = {
      width: 2,
      height: 1,
      frame: data,
      getContext: jest.fn(),
      transferControlToOffscreen() {},
    };
    expect(tf.browser.fromPixels(canvas, 1).arraySync()).toEqual([[[1], [5]]]);
    expect(canvas.getContext).not.toHaveBeenCalled();
  });
});

describe('toPixels and draw', () => {
  test.each([
    [[[0.5]], [128, 128, 128, 255]],
    [[[[0, 0.2, 1]]], [0, 51, 255, 255]],
    [[[Int32Array.of(1, 2, 3, 4)]], [1, 2, 3, 4]],
  ])('%j', async (image, expected) => {
    const before = counts();
    expect([...(await tf.browser.toPixels(image))]).toEqual(expected);
    expect(counts()).toEqual(before);
  });

  test('an image survives the way to a canvas and back, although a tidy ends meanwhile', async () => {
    const canvas = new FakeCanvas();
    const image = () => tf.browser.fromPixels({ data, width: 2, height: 1 }, 4);
    await Promise.all(tf.tidy(() => [tf.browser.toPixels(image(), canvas)]));
    expect(tf.browser.fromPixels(canvas, 4).arraySync()).toEqual(image().arraySync());
  });

  test('draw gives an image without alpha the opacity that is asked for', () => {
    const canvas = new FakeCanvas();
    tf.browser.draw([[1], [0]], canvas, { imageOptions: { alpha: 0.5 } });
    expect([canvas.width, canvas.height, ...canvas.pixels]).toEqual([1, 2, 255, 255, 255, 128, 0, 0, 0, 128]);
    expectThrowsCleanly(() => tf.browser.draw([[1]], {}), /^draw: expected a canvas/);
  });

  test.each([
    [[1], /an image is \[height/],
    [[[[0, 0]]], /an image is \[height/],
    [[[true]], /float32 or int32/],
    [[[1.5]], /^toPixels: float32 pixels go from 0 to 1, but found 1.5/],
    [[[NaN]], /found NaN/],
    [[Int32Array.of(256)], /0 to 255/],
  ])('refuses %j', async (image, message) => {
    const before = counts();
    await expect(tf.browser.toPixels(image)).rejects.toThrow(message);
    expect(counts()).toEqual(before);
  });
});
