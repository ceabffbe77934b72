// The `broadcast_util` namespace.
import { broadcastShapes } from '@isotensor/core/backend';

/** The axes of `shape` that are stretched to give `full`. */
export function getBroadcastDims(shape: number[], full: number[]): number[] {
  const added = full.length - shape.length;
  return [...shape.keys()].filter((axis) => shape[axis] === 1 && full[axis + added] > 1);
}

/** The axes of `full` to sum over, to get back to `shape`. */
export function getReductionAxes(shape: number[], full: number[]): number[] {
  const added = full.length - shape.length;
  return [...full.keys()].filter((axis) => axis < added || (shape[axis - added] === 1 && full[axis] > 1));
}

export function assertAndGetBroadcastShape(a: number[], b: number[]): number[] {
  return [...broadcastShapes(a, b)];
}
