// The reference transform: the defining sum, which a length with factors splits into shorter ones.
import { NdArray, sizeOf } from '../../authoring';

/** The real and imaginary parts of a line. */
type Line = readonly [Float64Array, Float64Array];

function smallestFactor(n: number): number {
  for (let factor = 2; factor * factor <= n; factor++) if (n % factor === 0) return factor;
  return n;
}

function transformLines(length: number, sign: number): (line: Line) => Line {
  const [cos, sin] = [Math.cos, Math.sin].map((f) =>
    Float64Array.from({ length }, (_, k) => f((sign * 2 * Math.PI * k) / length)),
  );
  // The sums over the `n` elements from `first` that lie `length / n` apart, written from `at` on.
  const run = (input: Line, first: number, n: number, output: Line, scratch: Line, at: number): void => {
    if (n === 1) {
      output[0][at] = input[0][first];
      output[1][at] = input[1][first];
      return;
    }
    const [factor, stride] = [smallestFactor(n), length / n];
    const short = n / factor;
    for (let part = 0; part < factor; part++)
      run(input, first + part * stride, short, scratch, output, at + part * short);
    const [real, imag] = scratch;
    for (let k = 0; k < n; k++) {
      let [re, im] = [0, 0];
      for (let part = 0, i = at + (k % short); part < factor; part++, i += short) {
        const root = ((part * k) % n) * stride;
        re += real[i] * cos[root] - imag[i] * sin[root];
        im += real[i] * sin[root] + imag[i] * cos[root];
      }
      output[0][at + k] = re;
      output[1][at + k] = im;
    }
  };
  const [output, scratch] = [0, 0].map((): Line => [new Float64Array(length), new Float64Array(length)]);
  return (line) => {
    run(line, 0, length, output, scratch, 0);
    return output;
  };
}

/** Along an axis that is counted from the back. The inverse divides by the length. */
export function dft(x: NdArray, fromBack: number, inverse = false): NdArray {
  const [length, ...rest] = x.shape.slice(fromBack);
  const inner = sizeOf(rest);
  const planes = x.planes().map(({ values }) => values.slice());
  const transform = transformLines(length, inverse ? 1 : -1);
  const line: Line = [new Float64Array(length), new Float64Array(length)];
  for (let number = 0; number * length < x.size; number++) {
    const start = Math.floor(number / inner) * length * inner + (number % inner);
    planes.forEach((plane, p) => line[p].forEach((_, k) => (line[p][k] = plane[start + k * inner])));
    const result = transform(line);
    planes.forEach((plane, p) =>
      result[p].forEach((value, k) => (plane[start + k * inner] = inverse ? value / length : value)),
    );
  }
  return new NdArray(x.shape, 'complex64', planes[0], planes[1]);
}

/** Cuts the last axes to these lengths, or pads them with zeros. */
export function resized(x: NdArray, lengths: readonly number[]): NdArray {
  return x.rearrange([...x.shape.slice(0, -lengths.length), ...lengths], (index) => index);
}

/** The half of the spectrum of real signals that tells the whole. */
export function realDft(x: NdArray, lengths: readonly number[]): NdArray {
  const length = lengths[lengths.length - 1];
  const half = resized(dft(resized(x, lengths), -1), [length && Math.floor(length / 2) + 1]);
  return lengths.length > 1 ? dft(half, -2) : half;
}

/**
 * States the scale of a transform's error: its largest output, whose partial sums the other outputs share. The
 * Euclidean norm of the input times `factor` is the least, since the largest outputs may have been dropped.
 */
export function withPeakScale(result: NdArray, input: NdArray, axes: number, factor = 1): NdArray {
  const [from, to] = [input, result].map(({ shape }) => sizeOf(shape.slice(-axes)));
  const squares = new Float64Array(sizeOf(input.shape.slice(0, -axes)));
  for (const { values } of input.planes()) {
    values.forEach((value, i) => (squares[Math.floor(i / from)] += value ** 2));
  }
  const peaks = squares.map((sum) => factor * Math.sqrt(sum));
  for (const { values } of result.planes()) {
    values.forEach(
      (value, i) => (peaks[Math.floor(i / to)] = Math.max(peaks[Math.floor(i / to)], Math.abs(value))),
    );
  }
  return result.withScale(
    new NdArray(
      result.shape,
      'float32',
      result.values.map((_, i) => peaks[Math.floor(i / to)]),
    ),
  );
}
