import { fail } from '../engine/errors';

export type Shape = readonly number[];

/** Kernels index elements with int32. */
const MAX_SIZE = 2 ** 31 - 1;

/** The number of elements in a tensor of this shape. */
export function sizeFromShape(shape: Shape): number {
  let size = 1;
  for (let axis = 0; axis < shape.length; axis++) size *= shape[axis];
  return size;
}

/** How many elements lie between neighbours along each axis, in row-major order. */
export function stridesOf(shape: Shape): number[] {
  const strides = shape.slice();
  for (let axis = shape.length - 1, stride = 1; axis >= 0; stride *= shape[axis--]) strides[axis] = stride;
  return strides;
}

export function sameShape(a: Shape, b: Shape): boolean {
  if (a.length !== b.length) return false;
  for (let axis = 0; axis < a.length; axis++) if (a[axis] !== b[axis]) return false;
  return true;
}

/** Refuses a shape that no tensor can have, before anything is allocated for it. */
export function checkShape(shape: Shape): void {
  if (!Array.isArray(shape)) fail(`a shape is an array of sizes, but found ${String(shape)}`);
  for (let axis = 0; axis < shape.length; axis++) {
    if (!Number.isInteger(shape[axis]) || shape[axis] < 0) {
      fail(`the sizes in a shape must be whole numbers from 0, but found [${shape}]`);
    }
    // Even in an empty tensor: a kernel gets each size as an int32.
    if (shape[axis] > MAX_SIZE)
      fail(`shape [${shape}] is too large; a tensor holds at most ${MAX_SIZE} elements`);
  }
  if (sizeFromShape(shape) > MAX_SIZE) {
    fail(`shape [${shape}] has ${sizeFromShape(shape)} elements; a tensor holds at most ${MAX_SIZE}`);
  }
}

/** Gives back the shape of the input `name`, if it has this rank. */
export function checkRank(name: string, shape: Shape, rank: number, orRank = rank): Shape {
  if (shape.length !== rank && shape.length !== orRank)
    fail(`${name} must have rank ${rank}${orRank === rank ? '' : ` or ${orRank}`}, but has shape [${shape}]`);
  return shape;
}

export function checkShapeLike(name: string, shape: Shape, other: string, expected: Shape): void {
  if (!sameShape(shape, expected))
    fail(`${name} must have the shape of ${other}, [${expected}], but has [${shape}]`);
}

/** The shape that both broadcast to, by NumPy's rules. */
export function broadcastShapes(a: Shape, b: Shape): Shape {
  if (sameShape(a, b)) return a;
  const [long, short] = a.length >= b.length ? [a, b] : [b, a];
  const shape = long.slice();
  short.forEach((size, i) => {
    const axis = i + long.length - short.length;
    if (shape[axis] === 1) shape[axis] = size;
    else if (size !== 1 && size !== shape[axis]) fail(`shapes [${a}] and [${b}] do not broadcast`);
  });
  return shape;
}

/** An axis counted from the front. A negative one counts from the back. */
export function resolveAxis(axis: number, rank: number): number {
  if (!Number.isInteger(axis) || axis < -rank || axis >= rank) {
    fail(`axis must be a whole number in [${-rank}, ${rank}) for a tensor of rank ${rank}, but is ${axis}`);
  }
  return axis < 0 ? axis + rank : axis;
}

/** Distinct axes in rising order. No axis means all of them. */
export function resolveAxes(axis: number | readonly number[] | null | undefined, rank: number): number[] {
  if (axis == null) return Array.from({ length: rank }, (_, i) => i);
  if (!Array.isArray(axis)) return [resolveAxis(axis as number, rank)];
  return [...new Set(axis.map((one) => resolveAxis(one, rank)))].sort((a, b) => a - b);
}

/** The shape that is left when `axes` are reduced. */
export function reducedShape(shape: Shape, axes: readonly number[], keepDims: boolean): number[] {
  return keepDims
    ? shape.map((size, axis) => (axes.includes(axis) ? 1 : size))
    : shape.filter((_, axis) => !axes.includes(axis));
}
