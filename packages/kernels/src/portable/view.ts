import type { DataId, Tensor } from '@isotensor/core';
import { bufferOf, type DeviceDataType, type Shape, stridesOf } from '@isotensor/core/backend';

/** A way to read a buffer: the element at `i` is at `offset + Σ i[axis] · strides[axis]`. It owns nothing. */
export interface View {
  readonly dataId: DataId;
  readonly dtype: DeviceDataType;
  readonly shape: Shape;
  /** Zero repeats an element, and a negative stride runs backwards. */
  readonly strides: readonly number[];
  readonly offset: number;
}

/** A tensor as it is stored, or in another shape of the same size. */
export function viewOf(x: Tensor, shape: Shape = x.shape): View {
  return {
    dataId: bufferOf(x),
    dtype: x.dtype as DeviceDataType,
    shape,
    strides: stridesOf(shape),
    offset: 0,
  };
}

export function asView(x: Tensor | View): View {
  return 'offset' in x ? x : viewOf(x);
}

/** The same buffer, read in another way. */
export function restrided(
  view: View,
  shape: Shape,
  strides: readonly number[],
  offset: number = view.offset,
): View {
  return { dataId: view.dataId, dtype: view.dtype, shape, strides, offset };
}

/** Axis `i` of the result is axis `order[i]` of the view. */
export function permuted(view: View, order: readonly number[]): View {
  return restrided(
    view,
    order.map((axis) => view.shape[axis]),
    order.map((axis) => view.strides[axis]),
  );
}

/** Repeats a view to a shape that it broadcasts to. */
export function broadcast(view: View, shape: Shape): View {
  const added = shape.length - view.shape.length;
  const strides = shape.map((size, axis) =>
    view.shape[axis - added] === size ? view.strides[axis - added] : 0,
  );
  return restrided(view, shape, strides);
}

/** The box of `shape` elements from `begin`, `steps` apart. */
export function sliced(view: View, begin: readonly number[], shape: Shape, steps?: readonly number[]): View {
  const offset = begin.reduce((sum, start, axis) => sum + start * view.strides[axis], view.offset);
  return restrided(
    view,
    shape,
    steps ? view.strides.map((stride, axis) => stride * steps[axis]) : view.strides,
    offset,
  );
}

/** Views of one shape, with as few axes as reach the same elements in the same order. At least one is left. */
export function merged(views: readonly View[]): View[] {
  const shape: number[] = [];
  const strides = views.map((): number[] => []);
  views[0].shape.forEach((size, axis) => {
    if (size === 1) return;
    let last = shape.length - 1;
    if (last >= 0 && views.every((view, i) => strides[i][last] === view.strides[axis] * size))
      shape[last] *= size;
    else shape[++last] = size;
    for (let i = 0; i < views.length; i++) strides[i][last] = views[i].strides[axis];
  });
  return views.map((view, i) =>
    shape.length > 0 ? restrided(view, shape, strides[i]) : restrided(view, [1], [1]),
  );
}
