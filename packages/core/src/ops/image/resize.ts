import { attr } from '../../definition/attr';
import { defineOp, type OpDefinition } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import type { AttrValues } from '../../definition/types';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { checkRank, checkShapeLike } from '../../tensor/shape';
import type { Tensor3D, Tensor4D, TensorSpec } from '../../tensor/tensor';
import { inBatch } from '../batch';
import { movesData, run } from '../lowering';
import { imageSize } from './checks';

const attrs = {
  size: imageSize,
  alignCorners: attr.bool().default(false),
  halfPixelCenters: attr.bool().default(false),
};

export type ResizeAttrs = AttrValues<typeof attrs>;

function resizedShape(images: TensorSpec, { size, alignCorners, halfPixelCenters }: ResizeAttrs): number[] {
  const [batch, height, width, channels] = checkRank('images', images.shape, 4);
  if (alignCorners && halfPixelCenters) fail('alignCorners and halfPixelCenters cannot both be true');
  if (height * width === 0 && batch * size[0] * size[1] * channels > 0) {
    fail(`images of shape [${images.shape}] have no pixels to resize`);
  }
  return [batch, ...size, channels];
}

const gradInputs = { images: slot.real, dy: slot.float };

/** A resize is linear, so it and its transpose are each other's gradients. */
function transposeOf(name: string): OpDefinition<typeof gradInputs, typeof oneOutput, typeof attrs> {
  return defineOp({
    name: `${name}Grad`,
    inputs: gradInputs,
    outputs: oneOutput,
    attrs,
    infer({ images, dy }, options) {
      const shape = resizedShape(images, options);
      checkShapeLike('dy', dy.shape, 'the result', shape);
      return { shape: images.shape, dtype: 'float32' };
    },
    gradient: { dy: (images, _, options) => run(name, { images }, options) },
  });
}

export const ResizeBilinearGrad = transposeOf('ResizeBilinear');
export const ResizeNearestNeighborGrad = transposeOf('ResizeNearestNeighbor');

/** Images in another size, interpolated linearly. */
export const ResizeBilinear = defineOp({
  name: 'ResizeBilinear',
  inputs: { images: slot.real },
  outputs: oneOutput,
  attrs,
  infer: ({ images }, options) => ({ shape: resizedShape(images, options), dtype: 'float32' }),
  gradient: { images: (dy, { images }, options) => ResizeBilinearGrad.call({ images, dy }, options) },
});

/** Images in another size, with pixels repeated or dropped. */
export const ResizeNearestNeighbor = defineOp({
  name: 'ResizeNearestNeighbor',
  inputs: { images: slot.any },
  outputs: oneOutput,
  attrs,
  infer: ({ images }, options) => ({ shape: resizedShape(images, options), dtype: images.dtype }),
  ...movesData('images'),
  gradient: { images: (dy, { images }, options) => ResizeNearestNeighborGrad.call({ images, dy }, options) },
});

type Resize = <T extends Tensor3D | Tensor4D>(
  images: TensorInput<T>,
  size: readonly [number, number],
  alignCorners?: boolean,
  halfPixelCenters?: boolean,
) => T;

function resizeOp(name: string, opName: string): Resize {
  return publicOp<Resize>(name, (input, size, alignCorners, halfPixelCenters) => {
    const options = { size, alignCorners, halfPixelCenters };
    return inBatch(toTensor(input, 'images'), 4, (images) => run(opName, { images }, options), 'images');
  });
}

/**
 * Resizes an image of shape [height, width, channels], or a batch of them, by linear interpolation. The
 * result is float32. `alignCorners` lines up the centres of the corner pixels; `halfPixelCenters` lines up
 * the edges of the images, as most image libraries do.
 * @example image.resizeBilinear([[[0], [4]]], [1, 3], true).print(); // [[[0], [2], [4]]]
 */
export const resizeBilinear = resizeOp('resizeBilinear', ResizeBilinear.name);

/**
 * As `resizeBilinear`, but each pixel is a copy of the nearest one, and the dtype stays.
 * @example image.resizeNearestNeighbor([[[1], [2]]], [1, 4]).print(); // [[[1], [1], [2], [2]]]
 */
export const resizeNearestNeighbor = resizeOp('resizeNearestNeighbor', ResizeNearestNeighbor.name);
