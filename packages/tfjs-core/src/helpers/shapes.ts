// The part of `util` that is about shapes and places in them.
import { resolveAxis, sizeFromShape, stridesOf } from '@isotensor/core/backend';
import { checkShape } from '@isotensor/core/internal';
import type { FlatVector } from '../types';

export { checkShape as assertNonNegativeIntegerDimensions, sizeFromShape };

export function arraysEqual(a: FlatVector, b: FlatVector): boolean {
  if (a == null || b == null) return a === b;
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** As `arraysEqual`, but a null element matches any other. */
export function arraysEqualWithNull(a: (number | null)[], b: (number | null)[]): boolean {
  if (a == null || b == null) return a === b;
  return a.length === b.length && a.every((size, i) => size === null || b[i] === null || size === b[i]);
}

export function assertShapesMatch(a: number[], b: number[], prefix = ''): void {
  if (!arraysEqual(a, b))
    throw new Error(`${prefix} expected equal shapes, but found [${a}] and [${b}]`.trim());
}

export function isScalarShape(shape: number[]): boolean {
  return shape.length === 0;
}

/** The width and the height of a grid with room for `size` cells. */
export function sizeToSquarishShape(size: number): [number, number] {
  const width = Math.ceil(Math.sqrt(size));
  return [width, Math.ceil(size / width)];
}

/** The shape with its -1, if it has one, replaced so that it holds `size` elements. */
export function inferFromImplicitShape(shape: number[], size: number): number[] {
  const known = sizeFromShape(shape.filter((length) => length !== -1));
  const full = shape.map((length) => (length === -1 ? size / known : length));
  const open = shape.filter((length) => length === -1).length;
  const fits = open === 0 ? size === 0 || size === known : open === 1;
  if (fits && full.every((length) => Number.isInteger(length) && length >= 0)) return full;
  throw new Error(`${size} elements do not fit the shape [${shape}]`);
}

/** The axes counted from the front, in the order given. Nothing stands for all. */
export function parseAxisParam(axis: number | number[] | null | undefined, shape: number[]): number[] {
  return [axis ?? [...shape.keys()]].flat().map((one) => resolveAxis(one, shape.length));
}

/** Drops the given axes, or else all those of size 1. */
export function squeezeShape(shape: number[], axis?: number[]): { newShape: number[]; keptDims: number[] } {
  const all = [...shape.keys()];
  const isChosen = [axis ?? []].flat().length > 0;
  const dropped = isChosen ? parseAxisParam(axis, shape) : all.filter((i) => shape[i] === 1);
  if (dropped.some((i) => shape[i] !== 1)) {
    throw new Error(`only axes of size 1 can be dropped, but found axes [${axis}] of [${shape}]`);
  }
  const keptDims = all.filter((i) => !dropped.includes(i));
  return { newShape: keptDims.map((i) => shape[i]), keptDims };
}

/** The strides of all axes but the last, whose stride is 1. */
export function computeStrides(shape: number[]): number[] {
  return stridesOf(shape).slice(0, -1);
}

export function locToIndex(place: number[], rank: number, strides: number[]): number {
  let index = 0;
  for (let axis = 0; axis < rank; axis++) index += place[axis] * (strides[axis] ?? 1);
  return index;
}

export function indexToLoc(index: number, rank: number, strides: number[]): number[] {
  const place: number[] = [];
  for (let axis = 0, rest = index; axis < rank; rest %= strides[axis++]) {
    place.push(Math.floor(rest / (strides[axis] ?? 1)));
  }
  return place;
}
