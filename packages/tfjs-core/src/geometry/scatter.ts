// The `scatter_util` namespace.
import { stridesOf } from '@isotensor/core/backend';
import { arraysEqual, sizeFromShape } from '../helpers/shapes';
import type { TensorInfo } from '../types';

export interface ScatterShapeInfo {
  /** How many coordinates an index has. */
  sliceRank: number;
  numUpdates: number;
  sliceSize: number;
  strides: number[];
  outputSize: number;
}

/** Indices of rank 1 have one coordinate each. */
function layoutOf({ shape }: TensorInfo): { places: number[]; depth: number } {
  return shape.length > 1
    ? { places: shape.slice(0, -1), depth: shape[shape.length - 1] }
    : { places: shape, depth: 1 };
}

export function validateUpdateShape(shape: number[], indices: TensorInfo, updates: TensorInfo): void {
  const { places, depth } = layoutOf(indices);
  const expected = [...places, ...shape.slice(depth)];
  if (depth > shape.length || !arraysEqual(updates.shape, expected)) {
    throw new Error(
      `scatterND: indices of shape [${indices.shape}] into [${shape}] do not take updates of shape [${updates.shape}]`,
    );
  }
}

export function validateInput(updates: TensorInfo, indices: TensorInfo, shape: number[]): void {
  if (indices.dtype !== 'int32' || indices.shape.length === 0) {
    throw new Error(
      `scatterND: indices must be a list of int32, but are ${indices.dtype} [${indices.shape}]`,
    );
  }
  validateUpdateShape(shape, indices, updates);
}

export function calculateShapes(
  _updates: TensorInfo,
  indices: TensorInfo,
  shape: number[],
): ScatterShapeInfo {
  const { places, depth } = layoutOf(indices);
  return {
    sliceRank: depth,
    numUpdates: sizeFromShape(places),
    sliceSize: sizeFromShape(shape.slice(depth)),
    strides: depth > 0 ? stridesOf(shape.slice(0, depth)) : [1],
    outputSize: sizeFromShape(shape),
  };
}
