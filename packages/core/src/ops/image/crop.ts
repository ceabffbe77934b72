import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { fromValues, type TensorInput, toTensor } from '../../tensor/make';
import { checkRank } from '../../tensor/shape';
import type { Tensor, Tensor1D, Tensor2D, Tensor4D } from '../../tensor/tensor';
import { scalar } from '../creation';
import { add, equal, floor, mul, where } from '../elementwise';
import { checkIndices, toIndices } from '../indices';
import { checkAmount, MAX_HOST_NUMBERS } from '../limits';
import { expandDims, split } from '../movement';
import { reshape } from '../views';
import { checkBoxes, imageSize, interpolation } from './checks';
import { isWithin, nearest, OUTSIDE, SampleImage } from './sample';

/** For each box, `count` positions from one of its edges to the other, in a line of `size` pixels. */
function positions(from: Tensor, to: Tensor, count: number, size: number, linear: boolean): Tensor {
  // With a weight for each edge, a box that ends at 1 ends on the last pixel, and not a rounding past it.
  const rising = Float32Array.from(
    { length: count },
    (_, i) => (size - 1) * (count > 1 ? i / (count - 1) : 0.5),
  );
  const falling = rising.map((weight) => size - 1 - weight);
  const position = add(
    mul(from, fromValues(falling, [count], 'float32')),
    mul(to, fromValues(rising, [count], 'float32')),
  );
  // On a pixel the slope has two values. TensorFlow gives the boxes 0 there, which is the slope of `floor`.
  const whole = floor(position);
  const chosen = linear ? where(equal(position, whole), whole, position) : nearest(position);
  return where(isWithin(position, size), chosen, OUTSIDE);
}

/** Boxes cut out of images, all in one size. */
const CropAndResize = defineOp({
  name: 'CropAndResize',
  inputs: { image: slot.real, boxes: slot.float, boxInd: slot.int },
  outputs: oneOutput,
  attrs: {
    cropSize: imageSize,
    method: interpolation.default('bilinear'),
    extrapolationValue: attr.float().default(0),
  },
  infer({ image, boxes, boxInd }, { cropSize }) {
    const channels = checkRank('image', image.shape, 4)[3];
    checkAmount(Math.max(...cropSize), MAX_HOST_NUMBERS, 'pixels in a line');
    if (cropSize.includes(0)) fail(`cropSize must be at least 1 by 1, but is [${cropSize}]`);
    return { shape: [checkBoxes(boxes, 'boxInd', boxInd), ...cropSize, channels], dtype: 'float32' };
  },
  check: ({ image, boxInd }) => checkIndices('boxInd', boxInd, [image.shape[0]]),
  decompose({ image, boxes, boxInd }, { cropSize, method, extrapolationValue }): Tensor {
    const linear = method === 'bilinear';
    const edges = split(boxes, 4, 1);
    const [y, x] = cropSize.map((count, i) =>
      expandDims(positions(edges[i], edges[i + 2], count, image.shape[i + 1], linear), 2 - i),
    );
    const batch = reshape(boxInd, [boxInd.size, 1, 1]);
    return SampleImage.call({ image, batch, y, x, fill: scalar(extrapolationValue) }, { linear });
  },
});

/**
 * Cuts boxes out of a batch of images, and brings each to `cropSize`. A box is [y1, x1, y2, x2], where 0 and 1
 * are the centres of the first and last pixels, and `boxInd` says which image it is in. What lies outside
 * of the image is `extrapolationValue`.
 * @example image.cropAndResize([[[[1], [3]]]], [[0, 0, 1, 0.5]], [0], [1, 2]).print(); // [[[[1], [2]]]]
 */
export const cropAndResize = publicOp(
  'cropAndResize',
  (
    image: TensorInput<Tensor4D>,
    boxes: TensorInput<Tensor2D>,
    boxInd: TensorInput<Tensor1D>,
    cropSize: readonly [number, number],
    method?: 'bilinear' | 'nearest',
    extrapolationValue?: number,
  ): Tensor4D =>
    CropAndResize.call(
      {
        image: toTensor(image, 'image'),
        boxes: toTensor(boxes, 'boxes', 'float32'),
        boxInd: toIndices(boxInd, 'boxInd'),
      },
      { cropSize, method, extrapolationValue },
    ) as Tensor4D,
);
