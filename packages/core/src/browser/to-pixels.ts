import { attr } from '../definition/attr';
import { describeValue, fail } from '../engine/errors';
import { publicOp } from '../engine/public-op';
import { afterReading } from '../ops/after-reading';
import { checkDataType, type TypedArray } from '../tensor/dtype';
import { type TensorInput, toTensor } from '../tensor/make';
import type { Tensor, TensorSpec } from '../tensor/tensor';

/** An HTMLCanvasElement, an OffscreenCanvas, or the canvas of a library. */
export interface Canvas {
  width: number;
  height: number;
  getContext(type: '2d', attributes?: object): unknown;
}

export interface DrawOptions {
  /** `alpha`, from 0 to 1, is the opacity of an image that has no alpha channel. */
  imageOptions?: { alpha?: number };
  contextOptions?: { contextType?: '2d'; contextAttributes?: object };
}

function checkedImage(image: TensorInput): Tensor {
  const x = toTensor(image, 'image');
  if ((x.rank !== 2 && x.rank !== 3) || ![1, 3, 4].includes(x.shape[2] ?? 1)) {
    fail(`an image is [height, width] or [height, width, 1, 3 or 4 channels], but found [${x.shape}]`);
  }
  checkDataType('image', x.dtype, ['float32', 'int32']);
  return x;
}

function toRgba(values: TypedArray, { shape, dtype }: TensorSpec, alpha = 1): Uint8ClampedArray {
  const [height, width, channels = 1] = shape;
  const brightest = dtype === 'float32' ? 1 : 255;
  const wrong = values.findIndex((value) => !(value >= 0 && value <= brightest));
  if (wrong >= 0) fail(`${dtype} pixels go from 0 to ${brightest}, but found ${values[wrong]}`);

  const bytes = new Uint8ClampedArray(4 * height * width).fill(Math.round(255 * alpha));
  for (let pixel = 0; pixel < height * width; pixel++) {
    for (let channel = 0; channel < Math.max(channels, 3); channel++) {
      const value = values[pixel * channels + (channels === 1 ? 0 : channel)];
      bytes[4 * pixel + channel] = Math.round(value * (255 / brightest));
    }
  }
  return bytes;
}

function paint(canvas: Canvas, bytes: Uint8ClampedArray, { shape }: TensorSpec, attributes?: object): void {
  const [height, width] = shape;
  const context = canvas?.getContext?.('2d', attributes) as CanvasRenderingContext2D | null | undefined;
  if (!context) fail(`expected a canvas that can give a 2D context, but found ${describeValue(canvas)}`);
  Object.assign(canvas, { width, height });
  if (bytes.length === 0) return;
  const pixels = context.createImageData(width, height);
  pixels.data.set(bytes);
  context.putImageData(pixels, 0, 0);
}

/**
 * The RGBA bytes of an image, which is also drawn if a canvas is given. The image is grey, RGB or RGBA:
 * float32 from 0 to 1, or int32 from 0 to 255.
 * @example console.log(await browser.toPixels(tensor([[0, 1]]))); // [0, 0, 0, 255, 255, 255, 255, 255]
 */
export function toPixels(image: TensorInput, canvas?: Canvas): Promise<Uint8ClampedArray> {
  return afterReading(
    'toPixels',
    () => ({ read: [checkedImage(image)] }),
    ([values], [x]) => {
      const bytes = toRgba(values, x);
      if (canvas != null) paint(canvas, bytes, x);
      return bytes;
    },
  );
}

/**
 * Draws an image, of the kinds that `toPixels` takes, and gives the canvas its size.
 * @example
 * const canvas = document.createElement('canvas');
 * browser.draw(ones([8, 6, 3]), canvas, { imageOptions: { alpha: 0.5 } });
 * console.log(canvas.width, canvas.height); // 6 8
 */
export const draw = publicOp('draw', (image: TensorInput, canvas: Canvas, options?: DrawOptions): void => {
  const { alpha = 1 } = options?.imageOptions ?? {};
  const { contextType = '2d', contextAttributes } = options?.contextOptions ?? {};
  attr.float().atLeast(0).atMost(1).check('alpha', alpha);
  attr.oneOf(['2d']).check('contextType', contextType);
  const x = checkedImage(image);
  paint(canvas, toRgba(x.dataSync(), x, alpha), x, contextAttributes);
});
