export type Shape = readonly number[];
export type Index = readonly number[];

export function sizeOf(shape: Shape): number {
  return shape.reduce((size, length) => size * length, 1);
}

export function sameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && a.every((length, axis) => length === b[axis]);
}

export function stridesOf(shape: Shape): number[] {
  return shape.map((_, axis) => sizeOf(shape.slice(axis + 1)));
}

/** The row-major position of an index, or -1 where it lies outside the shape. */
export function offsetOf(shape: Shape, index: Index): number {
  if (index.length !== shape.length) throw new Error(`Index [${index}] does not fit shape [${shape}].`);
  let offset = 0;
  for (let axis = 0; axis < shape.length; axis++) {
    const position = index[axis];
    if (!(position >= 0 && position < shape[axis])) return -1;
    offset = offset * shape[axis] + position;
  }
  return offset;
}

export function indexOf(shape: Shape, offset: number): number[] {
  return stridesOf(shape).map((stride, axis) => Math.floor(offset / stride) % shape[axis]);
}

/** Visits every index in row-major order. The index array is reused: copy it to keep it. */
export function forEachIndex(shape: Shape, visit: (index: Index, offset: number) => void): void {
  const index = shape.map(() => 0);
  for (let offset = 0, size = sizeOf(shape); offset < size; offset++) {
    visit(index, offset);
    for (let axis = shape.length - 1; axis >= 0 && ++index[axis] === shape[axis]; axis--) index[axis] = 0;
  }
}

/** For each index of `shape` in row-major order, the sum of its positions times `strides`. */
export function stridedOffsets(shape: Shape, strides: readonly number[]): Int32Array {
  const offsets = new Int32Array(sizeOf(shape));
  for (let axis = shape.length - 1, filled = 1; axis >= 0 && offsets.length > 0; filled *= shape[axis--]) {
    const stride = strides[axis];
    for (let i = filled, end = filled * shape[axis]; i < end; i++) offsets[i] = offsets[i - filled] + stride;
  }
  return offsets;
}

export function broadcastShape(...shapes: Shape[]): number[] {
  const rank = Math.max(0, ...shapes.map((shape) => shape.length));
  return Array.from({ length: rank }, (_, axis) =>
    shapes.reduce((length, shape) => (length === 1 ? (shape[axis - rank + shape.length] ?? 1) : length), 1),
  );
}

/** For each element of `target`, the offset of the element of `source` that is broadcast to it. */
export function broadcastOffsets(source: Shape, target: Shape): Int32Array {
  const strides = stridesOf(source).map((stride, axis) => (source[axis] === 1 ? 0 : stride));
  return stridedOffsets(target, [...new Array<number>(target.length - source.length).fill(0), ...strides]);
}

/** An `axis` argument as a list of axes from 0. Nothing means all of them. */
export function axesOf(axis: number | readonly number[] | null | undefined, rank: number): number[] {
  if (axis == null) return Array.from({ length: rank }, (_, i) => i);
  return [axis].flat().map((each) => (each < 0 ? each + rank : each));
}
