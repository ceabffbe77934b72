import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { fromValues, type TensorInput, toTensor } from '../../tensor/make';
import { checkRank, type Shape } from '../../tensor/shape';
import type { Tensor, Tensor2D, Tensor4D, TensorSpec } from '../../tensor/tensor';
import { finite } from '../arguments';
import { range, scalar } from '../creation';
import {
  add,
  clipByValue,
  div,
  equal,
  floor,
  floorDiv,
  greater,
  less,
  minimum,
  mod,
  mul,
  neg,
  sub,
  where,
} from '../elementwise';
import { reverse, split } from '../movement';
import { reshape } from '../views';
import { imageSize, interpolation } from './checks';
import { nearest, OUTSIDE, SampleImage } from './sample';

function sameImages({ image }: { image: TensorSpec }): TensorSpec {
  return { shape: checkRank('image', image.shape, 4), dtype: image.dtype };
}

/** The coordinates of the images, the rows and the columns of a batch, each along its own axis of three. */
function coordinates(count: number, height: number, width: number): Tensor[] {
  return [
    reshape(range(0, count, 1, 'int32'), [count, 1, 1]),
    reshape(range(0, height), [height, 1]),
    range(0, width),
  ];
}

/** Mirror images. */
const FlipLeftRight = defineOp({
  name: 'FlipLeftRight',
  inputs: { image: slot.floatOrComplex },
  outputs: oneOutput,
  infer: sameImages,
  decompose: ({ image }): Tensor => reverse(image, 2),
});

/**
 * Mirrors each image of a batch.
 * @example image.flipLeftRight([[[[1], [2]]]]).print(); // [[[[2], [1]]]]
 */
export const flipLeftRight = publicOp('flipLeftRight', (image: TensorInput<Tensor4D>): Tensor4D => {
  return FlipLeftRight.call({ image: toTensor(image, 'image', 'float32') }) as Tensor4D;
});

type Numbers = number | readonly number[];

const numberOr = (length: number): ReturnType<typeof attr.custom<Numbers>> =>
  attr.custom<Numbers>(`a number or ${length} of them`, (value) =>
    (Array.isArray(value) && value.length === length ? value : [value]).every((n) => typeof n === 'number'),
  );

const OPAQUE = 255;

/** Images turned about a point. */
const RotateWithOffset = defineOp({
  name: 'RotateWithOffset',
  inputs: { image: slot.float },
  outputs: oneOutput,
  attrs: {
    radians: finite,
    fillValue: numberOr(3).default(0),
    center: numberOr(2).default(0.5),
  },
  infer: sameImages,
  decompose({ image }, { radians, fillValue, center }): Tensor {
    const [count, height, width, channels]: Shape = image.shape;
    const [across, down] = typeof center === 'number' ? [center, center] : center;
    const [centerX, centerY] = [across * width, down * height];
    const [cos, sin] = [Math.cos(radians), Math.sin(radians)];
    const [batch, row, column] = coordinates(count, height, width);
    const turned = (perColumn: number, perRow: number, origin: number): Tensor =>
      floor(add(mul(sub(column, centerX), perColumn), add(mul(sub(row, centerY), perRow), origin + 0.5)));
    const colour = Float32Array.from({ length: channels }, (_, i) =>
      typeof fillValue === 'number' ? fillValue : (fillValue[i] ?? OPAQUE),
    );
    const [y, x] = [turned(sin, cos, centerY), turned(cos, -sin, centerX)];
    return SampleImage.call(
      { image, batch, y, x, fill: fromValues(colour, [channels], 'float32') },
      { linear: false },
    );
  },
});

/**
 * Turns each image of a batch counterclockwise about `center`, which is [x, y] in shares of the width and the
 * height. The corners that come into view get `fillValue`: one number, or a colour whose alpha is 255.
 * @example image.rotateWithOffset([[[[1], [2], [3]]]], Math.PI, 0, [1 / 3, 0]).print(); // [[[[3], [2], [1]]]]
 */
export const rotateWithOffset = publicOp(
  'rotateWithOffset',
  (
    image: TensorInput<Tensor4D>,
    radians: number,
    fillValue?: number | readonly [number, number, number],
    center?: number | readonly [number, number],
  ): Tensor4D =>
    RotateWithOffset.call(
      { image: toTensor(image, 'image', 'float32') },
      { radians, fillValue, center },
    ) as Tensor4D,
);

type FillMode = 'constant' | 'reflect' | 'wrap' | 'nearest';

/** Brings a position back to a line of two or more pixels, or to within a pixel of it. */
const FOLDS: Record<Exclude<FillMode, 'constant'>, (position: Tensor, size: number) => Tensor> = {
  nearest: (position) => position,
  reflect(position, size) {
    const phase = mod(position, 2 * size);
    return minimum(phase, sub(2 * size - 1, phase));
  },
  // As TensorFlow does, this counts the laps in lengths of `size - 1`, and steps back by `size` for each.
  wrap(position, size) {
    const laps = (distance: Tensor): Tensor => mul(floor(floorDiv(distance, size - 1)), size);
    const forwards = add(position, add(laps(neg(position)), size));
    const backwards = sub(position, laps(position));
    return where(less(position, 0), forwards, where(greater(position, size - 1), backwards, position));
  },
};

function folded(position: Tensor, size: number, mode: FillMode): Tensor {
  if (mode === 'constant') return position;
  return clipByValue(size > 1 ? FOLDS[mode](position, size) : position, 0, Math.max(size - 1, 0));
}

/** Images under projective transforms. */
const Transform = defineOp({
  name: 'Transform',
  inputs: { image: slot.float, transforms: slot.float },
  outputs: oneOutput,
  attrs: {
    interpolation: interpolation.default('nearest'),
    fillMode: attr.oneOf(['constant', 'reflect', 'wrap', 'nearest']).default('constant'),
    fillValue: attr.float().default(0),
    outputShape: imageSize.optional(),
  },
  infer({ image, transforms }, { outputShape }) {
    const [count, height, width, channels] = checkRank('image', image.shape, 4);
    const [rows, columns] = checkRank('transforms', transforms.shape, 2);
    if (columns !== 8 || (rows !== 1 && rows !== count)) {
      fail(`transforms must have shape [1,8] or [${count},8], but has [${transforms.shape}]`);
    }
    return { shape: [count, ...(outputShape ?? [height, width]), channels], dtype: 'float32' };
  },
  decompose({ image, transforms }, { interpolation, fillMode, fillValue, outputShape }): Tensor {
    const [count, height, width]: Shape = image.shape;
    const linear = interpolation === 'bilinear';
    const [batch, row, column] = coordinates(count, ...(outputShape ?? [height, width]));
    const matrix = [...split(reshape(transforms, [transforms.shape[0], 8, 1]), 8, 1), scalar(1)];
    const [across, down, depth] = [0, 3, 6].map((i) =>
      add(mul(matrix[i], column), add(mul(matrix[i + 1], row), matrix[i + 2])),
    );
    const atInfinity = equal(depth, 0);
    const divisor = where(atInfinity, 1, depth);
    const project = (scaled: Tensor, size: number): Tensor => {
      const position = folded(div(scaled, divisor), size, fillMode);
      return where(atInfinity, OUTSIDE, linear ? position : nearest(position));
    };
    const [y, x] = [project(down, height), project(across, width)];
    return SampleImage.call({ image, batch, y, x, fill: scalar(fillValue) }, { linear });
  },
});

/**
 * Warps a batch of images, by one transform or by one for each. With [a0, a1, a2, b0, b1, b2, c0, c1], the pixel
 * at (x, y) comes from (a0 x + a1 y + a2, b0 x + b1 y + b2) / (c0 x + c1 y + 1). `fillMode` says what lies
 * beyond the edges. With `'bilinear'`, the transforms have a gradient as well as the images.
 * @example image.transform([[[[1], [2]]]], [[1, 0, 1, 0, 1, 0, 0, 0]]).print(); // [[[[2], [0]]]]
 */
export const transform = publicOp(
  'transform',
  (
    image: TensorInput<Tensor4D>,
    transforms: TensorInput<Tensor2D>,
    interpolation?: 'nearest' | 'bilinear',
    fillMode?: FillMode,
    fillValue?: number,
    outputShape?: readonly [number, number],
  ): Tensor4D =>
    Transform.call(
      {
        image: toTensor(image, 'image', 'float32'),
        transforms: toTensor(transforms, 'transforms', 'float32'),
      },
      { interpolation, fillMode, fillValue, outputShape },
    ) as Tensor4D,
);
