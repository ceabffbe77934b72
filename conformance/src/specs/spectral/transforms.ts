import { buildComplex, cx, filled, sizeOf, spec, ulpOf } from '../../authoring';
import type { Draw, NdArray, Spec } from '../../authoring';
import { dft, realDft, resized, withPeakScale } from './dft';

export const fftAccuracy = ulpOf(16, 'the largest output');

/** A large prime costs the reference its square, so long lines have none: they are a few hundred times a power of 2. */
function tame(length: number): number {
  const power = 2 ** Math.max(0, Math.ceil(Math.log2(length / 150)));
  return length > 600 ? Math.floor(length / power) * power : length;
}

function drawInput(draw: Draw, axes: number): NdArray {
  const shape = draw.shape({ minRank: axes, maxRank: draw.pick(axes, axes + 1, 8), budget: draw.budget / 2 });
  return draw.tensor(shape.map(tame));
}

function drawLengths(draw: Draw, around: readonly number[]): number[] | undefined {
  return draw.bool() ? around.map((length) => tame(draw.int(length >> 1, length + 3))) : undefined;
}

function inverseRealDft(z: NdArray, lengths: readonly number[]): NdArray {
  const length = lengths[lengths.length - 1];
  const fitted = resized(z, lengths.with(-1, Math.floor(length / 2) + 1));
  const half = lengths.length > 1 ? dft(fitted, -2, true) : fitted;
  const whole = buildComplex(half.shape.with(-1, length), (index) => {
    const k = index[index.length - 1];
    return 2 * k <= length ? half.complexAt(index) : cx.conj(half.complexAt(index.with(-1, length - k)));
  });
  return withPeakScale(
    dft(whole, -1, true).planes()[0],
    fitted,
    lengths.length,
    Math.SQRT2 / sizeOf(lengths),
  );
}

const wave = (shape: number[]): NdArray =>
  buildComplex(shape, (_, i) => [Math.fround(Math.sin(i * i)), Math.fround(Math.cos(3 * i))]);

function specsOf(prefix: string, axes: 1 | 2): Spec[] {
  const suffix = axes > 1 ? '2d' : '';
  const effort = prefix ? 0.1 : 1;
  const lastAxes = ({ shape }: NdArray): number[] => shape.slice(-axes);
  // One length is passed as a number.
  const asArgument = (lengths?: number[]): number | number[] | undefined =>
    axes > 1 ? lengths : lengths?.[0];
  const tooFewAxes = new Array<number>(axes - 1).fill(4);
  const badLengths = (x: NdArray): Record<string, unknown[]> => ({
    'a negative length': [x, asArgument([-2, 2])],
    'a length that no tensor can have': [x, asArgument([2 ** 40, 2])],
  });
  const signalLengths = (z: NdArray): number[] => {
    const bins = z.shape[z.rank - 1];
    return lastAxes(z).with(-1, bins > 1 ? 2 * bins - 2 : bins);
  };
  return [
    ...[false, true].map((inverse) =>
      spec(`${prefix}${inverse ? 'i' : ''}fft${suffix}`, {
        dtypes: ['complex64'],
        args: (draw) => [drawInput(draw, axes)],
        reference: (z) => {
          const result = [-1, -2].slice(0, axes).reduce((x, axis) => dft(x, axis, inverse), z);
          return withPeakScale(result, z, axes, inverse ? 1 / sizeOf(lastAxes(z)) : 1);
        },
        accuracy: fftAccuracy,
        examples: prefix
          ? []
          : [[wave([1, 1009])], [wave([17, 19])], [wave([3, 2 * 3 * 5 * 7 * 11])], [wave([13, 169])]],
        refuses: { 'too few axes': [wave(tooFewAxes)] },
        refusesDtypes: ['float32', 'string'],
        effort,
      }),
    ),
    spec(`${prefix}rfft${suffix}`, {
      args: (draw) => {
        const x = drawInput(draw, axes);
        return [x, asArgument(drawLengths(draw, lastAxes(x)))];
      },
      reference: (x, given) => withPeakScale(realDft(x, [given ?? lastAxes(x)].flat()), x, axes),
      accuracy: fftAccuracy,
      edges: 'none',
      refuses: { 'too few axes': [filled(tooFewAxes)], ...badLengths(filled([2, 4])) },
      refusesDtypes: ['int32', 'complex64', 'string'],
      effort,
    }),
    spec(`${prefix}irfft${suffix}`, {
      dtypes: ['complex64'],
      args: (draw) => {
        const z = drawInput(draw, axes);
        const lengths = signalLengths(z);
        const isLong = lengths.some((length) => length > 600);
        return [z, asArgument(drawLengths(draw, lengths) ?? (isLong ? lengths.map(tame) : undefined))];
      },
      reference: (z, given) => inverseRealDft(z, [given ?? signalLengths(z)].flat()),
      accuracy: fftAccuracy,
      refuses: { 'too few axes': [wave(tooFewAxes)], ...badLengths(wave([2, 4])) },
      refusesDtypes: ['float32', 'string'],
      effort,
    }),
  ];
}

export const transformSpecs: Spec[] = ['', 'spectral.'].flatMap((prefix) => [
  ...specsOf(prefix, 1),
  ...specsOf(prefix, 2),
]);
