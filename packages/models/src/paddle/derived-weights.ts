// Constants in another shape or order, worked out on the host when the model loads.
import type { TypedArray } from '@isotensor/core';
import { sizeFromShape, stridesOf } from '@isotensor/core/backend';
import { checkedSize, type Weight } from '../model-data';

export function reshapedWeight(weight: Weight, sizes: readonly number[]): Weight {
  const size = sizeFromShape(weight.shape);
  const shape = sizes.map((length) => (length === -1 ? size / -sizeFromShape(sizes) : length));
  if (checkedSize(shape) !== size)
    throw new Error(`a constant of shape [${weight.shape}] cannot be [${sizes}]`);
  return { ...weight, shape };
}

export function transposedWeight(weight: Weight, perm: readonly number[]): Weight {
  if (perm.length !== weight.shape.length || !weight.shape.every((_, axis) => perm.includes(axis))) {
    throw new Error(`a constant of shape [${weight.shape}] has no order of axes [${perm}]`);
  }
  const strides = stridesOf(weight.shape);
  const [shape, steps] = [weight.shape, strides].map((list) => perm.map((axis) => list[axis]));
  const values = (): TypedArray => {
    const from = weight.values() as TypedArray;
    const to = from.slice();
    let next = 0;
    const copy = (axis: number, start: number): void => {
      const [length, step] = [shape[axis], steps[axis]];
      if (axis === shape.length - 1) for (let i = 0; i < length; i++) to[next++] = from[start + i * step];
      else for (let i = 0; i < length; i++) copy(axis + 1, start + i * step);
    };
    if (from.length > 1) copy(0, 0);
    return to;
  };
  return { shape, dtype: weight.dtype, values };
}
