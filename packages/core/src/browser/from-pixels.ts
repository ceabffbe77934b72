import { attr } from '../definition/attr';
import { activeBackend } from '../engine/backend-registry';
import { describeValue, fail } from '../engine/errors';
import { publicOp } from '../engine/public-op';
import { adopt, fromValues } from '../tensor/make';
import { checkShape } from '../tensor/shape';
import type { Tensor3D } from '../tensor/tensor';

/** Rows of red, green, blue and alpha bytes, as in an ImageData. */
export interface PixelData {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Uint8ClampedArray;
}

/**
 * Pixels, or a canvas, image, video, bitmap or video frame. They are known by their members, so that those
 * of another window or of a canvas library work, and so that these types need no DOM library.
 */
export type PixelSource =
  | PixelData
  | { readonly width: number; readonly height: number }
  | { readonly displayWidth: number; readonly displayHeight: number };

type AnySource = Partial<PixelData & HTMLVideoElement & HTMLImageElement & VideoFrame> & {
  getContext?(type: '2d'): CanvasRenderingContext2D | null;
};

/** The `readyState` from which a video has a frame to show. */
const HAVE_CURRENT_DATA = 2;

let scratch: CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D | null | undefined;

function scratchContext(): NonNullable<typeof scratch> {
  const options: CanvasRenderingContext2DSettings = { willReadFrequently: true };
  scratch ??= globalThis.OffscreenCanvas
    ? new OffscreenCanvas(1, 1).getContext('2d', options)
    : globalThis.document?.createElement('canvas').getContext('2d', options);
  return scratch ?? fail('there is no canvas here to draw the source on. Pass {data, width, height}.');
}

const isPixelData = (source: AnySource): boolean => ArrayBuffer.isView(source?.data);

function sizeOf(source: AnySource): [height: number, width: number] {
  const width = source?.videoWidth ?? source?.displayWidth ?? source?.width;
  const height = source?.videoHeight ?? source?.displayHeight ?? source?.height;
  if (typeof width !== 'number' || typeof height !== 'number') {
    fail(`expected an image, a video, a canvas or {data, width, height}, but found ${describeValue(source)}`);
  }
  if (source.naturalWidth === 0 || (source.readyState ?? HAVE_CURRENT_DATA) < HAVE_CURRENT_DATA) {
    fail('the image or the video has not loaded');
  }
  if (source.close && width * height === 0) fail('the bitmap or the frame is closed');
  return [height, width];
}

function readPixels(source: AnySource, height: number, width: number): PixelData['data'] {
  if (isPixelData(source)) return (source as PixelData).data;
  if (width * height === 0) return new Uint8Array();

  // A browser's canvas is copied like an image. Asking it for a 2D context would deny it WebGL and WebGPU for
  // good, and reading from that context would move its drawing off the GPU.
  const isNative = 'transferControlToOffscreen' in source || 'transferToImageBitmap' in source;
  const own = !isNative && source.getContext?.('2d');
  if (own) return own.getImageData(0, 0, width, height).data;
  const context = scratchContext();
  // An image from another origin taints a canvas for good, so a failure must not keep this one.
  scratch = undefined;
  Object.assign(context.canvas, { width, height });
  context.drawImage(source as CanvasImageSource, 0, 0, width, height);
  const pixels = context.getImageData(0, 0, width, height);
  scratch = context;
  return pixels.data;
}

/**
 * An int32 tensor of shape [height, width, numChannels] from a picture, with values from 0 to 255.
 * @param numChannels how many of red, green, blue and alpha to take.
 * @example
 * const data = new Uint8Array([255, 128, 0, 255]);
 * browser.fromPixels({ data, width: 1, height: 1 }).print(); // [[[255, 128, 0]]]
 */
export const fromPixels = publicOp('fromPixels', (pixels: PixelSource, numChannels = 3): Tensor3D => {
  attr.oneOf([1, 2, 3, 4]).check('numChannels', numChannels);
  const source = pixels as AnySource;
  const [height, width] = sizeOf(source);
  const shape = [height, width, numChannels];
  checkShape(shape);
  const dataId = !isPixelData(source) && width * height > 0 && activeBackend().fromPixels?.(source, shape);
  if (dataId) return adopt({ dataId, shape, dtype: 'int32' }) as Tensor3D;
  const data = readPixels(source, height, width);
  if (data.length !== 4 * width * height) {
    fail(`${width}×${height} pixels are ${4 * width * height} bytes of RGBA, but found ${data.length}`);
  }
  const values = new Int32Array(width * height * numChannels);
  for (let from = 0, to = 0; to < values.length; from += 4) {
    for (let channel = 0; channel < numChannels; channel++) values[to++] = data[from + channel];
  }
  return fromValues(values, shape, 'int32') as Tensor3D;
});

/**
 * As `fromPixels`, but first waits until an image element has loaded and is decoded.
 * @example await browser.fromPixelsAsync({ data: new Uint8Array(4), width: 1, height: 1 });
 */
export async function fromPixelsAsync(pixels: PixelSource, numChannels?: number): Promise<Tensor3D> {
  // An image that failed to load is refused below. One that is only too large to decode ahead can be drawn.
  await (pixels as AnySource)?.decode?.().catch(() => {});
  return fromPixels(pixels, numChannels);
}
