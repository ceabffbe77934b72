/** What a file holds. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  /** How many the file has: 1 for grey, 2 for grey with alpha, 3 for RGB, 4 for RGBA. */
  readonly channels: number;
  /** Four bytes a pixel whatever the channels, frame after frame. */
  readonly rgba: Uint8Array;
}

/** As RGB, they take 1.5 GiB in a tensor. */
export const MAX_PIXELS = 2 ** 27;
/** A picture up to this size is cheap to try, however few bytes claim it. */
const HARMLESS_PIXELS = 2 ** 22;

/** @param mostPixels the most that the file's length can back, in its format. */
export function checkSize(pixels: number, mostPixels: number): void {
  if (pixels === 0) throw new Error('it has no pixels');
  if (pixels > MAX_PIXELS) throw new Error(`it has ${pixels} pixels, and at most ${MAX_PIXELS} are read`);
  if (pixels > Math.max(mostPixels, HARMLESS_PIXELS)) {
    throw new Error(`it is cut short or damaged: it has too few bytes for its ${pixels} pixels`);
  }
}

/** Which of red, green, blue and alpha each count of channels has. Red stands for grey. */
const PLACES = [[], [0], [0, 3], [0, 1, 2], [0, 1, 2, 3]];

/** The values of a tensor with that many channels. Alpha is dropped, not blended, and grey is Rec. 601's luma. */
export function valuesOf({ rgba, channels: own }: Picture, channels: number): Int32Array {
  const values = new Int32Array((rgba.length / 4) * channels);
  PLACES[channels].forEach((place, channel) => {
    const isLuma = place === 0 && channels < 3 && own >= 3;
    for (let from = place, to = channel; from < rgba.length; from += 4, to += channels) {
      values[to] = isLuma
        ? 0.299 * rgba[from] + 0.587 * rgba[from + 1] + 0.114 * rgba[from + 2] + 0.5
        : rgba[from];
    }
  });
  return values;
}

/** Each pixel is the mean of a square of them. Those at the edges may be cut. */
export function shrunk(picture: Picture, ratio: number): Picture {
  if (ratio === 1) return picture;
  const [width, height] = [picture.width, picture.height].map((length) => Math.ceil(length / ratio));
  const [sums, counts] = [new Uint16Array(4 * width * height), new Uint8Array(width * height)];
  for (let y = 0, from = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      const to = Math.floor(y / ratio) * width + Math.floor(x / ratio);
      for (let channel = 0; channel < 4; channel++) sums[4 * to + channel] += picture.rgba[from++];
      counts[to]++;
    }
  }
  const rgba = new Uint8Array(sums.length).map((_, i) => Math.round(sums[i] / counts[i >> 2]));
  return { ...picture, width, height, rgba };
}
