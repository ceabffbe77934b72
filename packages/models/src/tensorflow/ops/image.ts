import { attribute, input } from '../params';
import { rows } from '../row';
import { resampling, resizing } from './resampling';

const projection = {
  image: input.tensor(0),
  transforms: input.tensor(1),
  outputShape: input.numbers(2),
  interpolation: attribute.choice('interpolation', ['nearest', 'bilinear']),
  fillMode: attribute.choice('fill_mode', ['constant', 'reflect', 'wrap', 'nearest'], 'constant'),
};

export const image = [
  ...['ResizeBilinear', 'ResizeNearestNeighbor'].map((type) =>
    rows(type, {
      params: resizing,
      lower: ({ images, ...attrs }, emit) => emit(type, { images }, attrs),
    }),
  ),
  resampling,
  rows('CropAndResize', {
    params: {
      image: input.tensor(0),
      boxes: input.tensor(1),
      boxInd: input.tensor(2),
      cropSize: input.numbers(3),
      method: attribute.choice('method', ['bilinear', 'nearest'], 'bilinear'),
      extrapolationValue: attribute.float('extrapolation_value', 0),
    },
    lower: ({ image, boxes, boxInd, ...attrs }, emit) =>
      emit('CropAndResize', { image, boxes, boxInd }, attrs),
  }),
  rows('ImageProjectiveTransformV2', {
    dlOpName: 'transform',
    params: projection,
    lower: ({ image, transforms, ...attrs }, emit) => emit('Transform', { image, transforms }, attrs),
  }),
  rows('ImageProjectiveTransformV3', {
    dlOpName: 'transform',
    params: { ...projection, fillValue: input.number(3) },
    lower: ({ image, transforms, ...attrs }, emit) => emit('Transform', { image, transforms }, attrs),
  }),
].flat();
