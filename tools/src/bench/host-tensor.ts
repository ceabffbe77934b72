/** Row-major numbers that belong to no engine. */
export interface HostTensor<Data = Float32Array> {
  shape: number[];
  data: Data;
}

export function sizeOf(shape: number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

export function scalar(value: number): HostTensor {
  return { shape: [], data: Float32Array.of(value) };
}

/** A copy whose axis `i` is the source's axis `order[i]`. */
export function permute(source: HostTensor, order: number[]): HostTensor {
  const shape = order.map((axis) => source.shape[axis]);
  const strides = order.map((axis) => sizeOf(source.shape.slice(axis + 1)));
  const data = new Float32Array(source.data.length);
  let written = 0;
  const copy = (axis: number, offset: number): void => {
    for (let i = 0; i < shape[axis]; i++, offset += strides[axis]) {
      if (axis === shape.length - 1) data[written++] = source.data[offset];
      else copy(axis + 1, offset);
    }
  };
  copy(0, 0);
  return { shape, data };
}

/** Orders of float32 summation differ by about 1e-6 of a result's scale, and deep models by ten times that. */
const TOLERANCE = 1e-4;

/** Says where two results first part, if they do. A number that is not finite agrees with nothing. */
export function difference(actual: HostTensor, expected: HostTensor): string | undefined {
  if (String(actual.shape) !== String(expected.shape)) {
    return `the shape is [${actual.shape}] against [${expected.shape}]`;
  }
  const energy = expected.data.reduce(
    (sum, value) => (Number.isFinite(value) ? sum + value * value : sum),
    0,
  );
  const scale = Math.sqrt(energy / expected.data.length);
  const index = expected.data.findIndex(
    (value, i) =>
      !Number.isFinite(value) || !(Math.abs(actual.data[i] - value) <= TOLERANCE * (Math.abs(value) + scale)),
  );
  if (index < 0) return undefined;
  return `element ${index} is ${actual.data[index].toPrecision(7)} against ${expected.data[index].toPrecision(7)}`;
}
