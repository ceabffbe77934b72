import { attr } from '../../definition/attr';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { checkRank } from '../../tensor/shape';
import type { Tensor, Tensor1D, Tensor3D } from '../../tensor/tensor';
import { checkFlag, toFloat } from '../arguments';
import { cast } from '../cast';
import { range, scalar, tensor1d } from '../creation';
import {
  add,
  clipByValue,
  divNoNan,
  floorDiv,
  greater,
  lessEqual,
  mod,
  mul,
  round,
  squaredDifference,
} from '../elementwise';
import { bincount } from '../indexing';
import { broadcastTo, split } from '../movement';
import { argMax, cumsum, sum } from '../reduction';
import { reshape } from '../views';

/** The weights of red, green and blue in ITU-R BT.601, in parts of `WHOLE`. */
const LUMA = [2989, 5870, 1140];
const WHOLE = 10000;
const WHITE = 255;

function withChannels(image: TensorInput, ...counts: number[]): Tensor {
  const x = toTensor(image, 'image');
  if (x.rank < 2 || !counts.includes(x.shape[x.rank - 1])) {
    fail(`image must have rank 2 or more and ${counts.join(' or ')} channels, but has shape [${x.shape}]`);
  }
  return x;
}

/** Term by term, since a `sum` may add in any order, and `threshold` must agree between devices. */
function luma(rgb: Tensor): Tensor {
  return split(rgb, 3, -1)
    .map((channel, i) => mul(channel, LUMA[i] / WHOLE))
    .reduce((a, b) => add(a, b));
}

/** Exact, where floats would round: the parts above and below `WHOLE` are weighed apart, and cannot overflow. */
function wholeLuma(rgb: Tensor): Tensor {
  const whole = scalar(WHOLE, 'int32');
  const weigh = (part: Tensor): Tensor => sum(mul(part, tensor1d(LUMA, 'int32')), -1, true);
  return add(weigh(floorDiv(rgb, whole)), floorDiv(weigh(mod(rgb, whole)), whole));
}

/**
 * Repeats the one channel of the last axis three times.
 * @example image.grayscaleToRGB([[7]]).print(); // [[7, 7, 7]]
 */
export const grayscaleToRGB = publicOp('grayscaleToRGB', <T extends Tensor>(image: TensorInput<T>): T => {
  const gray = withChannels(image, 1);
  return broadcastTo(gray, gray.shape.with(-1, 3)) as T;
});

/**
 * Weighs the three channels of the last axis into one. The dtype stays, and whole numbers round down.
 * @example image.rgbToGrayscale([[0, 100, 0]]).print(); // [[58.7]]
 */
export const rgbToGrayscale = publicOp('rgbToGrayscale', <T extends Tensor>(image: TensorInput<T>): T => {
  const rgb = withChannels(image, 3);
  return (rgb.dtype === 'int32' ? wholeLuma(rgb) : cast(luma(toFloat(rgb, 'image')), rgb.dtype)) as T;
});

/** Otsu's method: the grey level that parts the histogram with the greatest variance between its two sides. */
function otsuLevel(gray: Tensor): Tensor {
  const levels = reshape(cast(round(clipByValue(gray, 0, WHITE)), 'int32'), [gray.size]) as Tensor1D;
  const counts = bincount(levels, tensor1d([]), WHITE + 1);
  const masses = mul(counts, range(0, WHITE + 1));
  const [dark, light] = [false, true].map((above) => {
    const count = cumsum(counts, 0, above, above);
    return { count, mean: divNoNan(cumsum(masses, 0, above, above), count) };
  });
  return argMax(mul(mul(dark.count, light.count), squaredDifference(dark.mean, light.mean)));
}

/**
 * Makes a black and white image, of int32 0 and 255, from a grey or an RGB one with values to 255. White is what
 * is brighter than `threshValue * 255`; the method `'otsu'` finds that level in the image itself.
 * @example image.threshold([[[20], [200]]]).print(); // [[[0], [255]]]
 */
export const threshold = publicOp(
  'threshold',
  (
    image: TensorInput<Tensor3D>,
    method: string = 'binary',
    inverted: boolean = false,
    threshValue: number = 0.5,
  ): Tensor3D => {
    attr.oneOf(['binary', 'otsu']).check('method', method);
    checkFlag('inverted', inverted);
    attr.float().check('threshValue', threshValue);
    const pixels = toFloat(withChannels(image, 1, 3), 'image');
    const gray = checkRank('image', pixels.shape, 3)[2] === 3 ? luma(pixels) : pixels;
    const level = method === 'otsu' ? otsuLevel(gray) : threshValue * WHITE;
    return mul(cast((inverted ? lessEqual : greater)(gray, level), 'int32'), scalar(WHITE, 'int32'));
  },
);
