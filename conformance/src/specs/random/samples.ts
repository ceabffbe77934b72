import { anyZero, array, build, exact, filled, sameShape, spec, ulp, ulpOf, zip } from '../../authoring';
import type { Draw, DType, NdArray, Shape, Spec } from '../../authoring';
import { total } from '../reduction/lanes';
import { logSoftmax } from '../reduction/softmax';
import { gamma, normal, streamOf, truncatedNormal, unit } from './stream';
import type { Seed } from './stream';

const seed = (draw: Draw): Seed =>
  draw.pick(draw.int(0, 2 ** 30), draw.float(-1, 1), `seed ${draw.int(0, 99)} 🎲`);

function sampled(shape: Shape, from: Seed, sample: (words: number[]) => number, dtype?: DType): NdArray {
  const stream = streamOf(from);
  return build(shape, (_, i) => sample(stream(i)), dtype);
}

function uniformInts(shape: Shape, low: number, end: number, from: Seed): NdArray {
  const scaled = ([upper, lower]: number[]): bigint =>
    ((BigInt(upper) << 32n) + BigInt(lower)) * BigInt(end - low);
  return sampled(shape, from, (words) => low + Number(scaled(words) >> 64n), 'int32');
}

function wrongForm(result: NdArray, shape: Shape, dtype: DType): string | undefined {
  const isRight = result.dtype === dtype && sameShape(result.shape, shape);
  return isRight ? undefined : `The result is ${result.dtype}[${result.shape}], expected ${dtype}[${shape}].`;
}

/** For samples that pass a threshold on their way, which rounding moves: `strays` of them may be others. */
function strayed(
  result: NdArray,
  wanted: NdArray,
  allowed: (value: number) => number,
  strays = 0,
): string | undefined {
  const wrong = wanted.values.filter((value, i) => !(Math.abs(result.values[i] - value) <= allowed(value)));
  return wrong.length > strays
    ? `${wrong.length} of ${wanted.size} samples are not those of the seed.`
    : undefined;
}

const common = { edges: 'none', effort: 0.5, refuses: { 'a fractional size': [[2.5], 1, 2] } } as const;

function bellSpecs(op: string, standard: (words: number[]) => number, reach: number): Spec[] {
  const args = (draw: Draw) =>
    [
      draw.shape(),
      draw.optional(draw.float(-5, 5)),
      draw.optional(draw.float(0.5, 9)),
      draw.dtype,
      seed(draw),
    ] as const;
  const reference = (...[shape, mean = 0, deviation = 1, , from]: ReturnType<typeof args>): NdArray =>
    sampled(shape, from, (words) => mean + deviation * standard(words)).withScale(
      Math.abs(mean) + 2 * deviation,
    );
  return [
    spec(op, { ...common, args, reference, accuracy: ulpOf(12, 'the mean and the spread') }),
    spec(op, {
      ...common,
      variant: 'rounded',
      dtypes: ['int32'],
      args,
      verify: ([result], ...given) => {
        const [shape, mean = 0, deviation = 1] = given;
        const [least, greatest] = [Math.ceil(mean - reach * deviation), Math.floor(mean + reach * deviation)];
        const wanted = reference(...given).map((value) => Math.min(Math.max(value, least), greatest));
        return wrongForm(result, shape, 'int32') ?? strayed(result, wanted, () => 0.5001);
      },
      accuracy: exact,
      refuses: {},
    }),
  ];
}

/** Each outcome must be the one whose share of [0, 1) holds the sample's first word. */
function misdrawn(result: NdArray, weights: NdArray, from: Seed): string | undefined {
  const [stream, outcomes, samples] = [streamOf(from), weights.shape.at(-1) ?? 0, result.shape.at(-1) ?? 0];
  const slack = 1e-5 + outcomes * 2 ** -29;
  for (let row = 0; row * outcomes < weights.size; row++) {
    const lane = weights.values.subarray(row * outcomes, (row + 1) * outcomes);
    const whole = total(lane);
    let sum = 0;
    const ends = lane.map((weight) => (sum += weight / whole));
    for (let i = row * samples; i < (row + 1) * samples; i++) {
      const [outcome, point] = [result.values[i], stream(i)[0] / 2 ** 32];
      const isRight =
        lane[outcome] > 0 && point > (ends[outcome - 1] ?? 0) - slack && point < ends[outcome] + slack;
      if (!isRight) return `Sample ${i} is ${outcome}, whose share does not hold ${point}.`;
    }
  }
  return undefined;
}

export const sampleSpecs: Spec[] = [
  spec('randomUniform', {
    ...common,
    dtypes: ['float32', 'int32', 'bool'],
    args: (draw) => {
      const low = draw.float(-5, 0);
      return [draw.shape(), draw.optional(low), draw.optional(draw.float(1, 9)), draw.dtype, seed(draw)];
    },
    reference: (shape, low = 0, end = 1, dtype, from) => {
      if (dtype === 'int32') return uniformInts(shape, Math.ceil(low), Math.ceil(end), from);
      // Each step rounds to float32, and that alone decides the result.
      const floats = sampled(shape, from, ([word]) =>
        Math.fround(Math.fround(unit(word) * Math.fround(end - low)) + low),
      );
      return dtype === 'bool' ? floats.map((value) => Math.abs(value) > 0.5, dtype) : floats;
    },
    verify: ([{ values }], _, low = 0, end = 1, dtype) =>
      dtype === 'bool' || values.every((value) => low <= value && value < end)
        ? undefined
        : 'A sample is out of range.',
    accuracy: anyZero(ulp(1)),
    examples: [[[64], 1, 1 + 2 ** -22, 'float32', 1]],
  }),
  spec('randomUniformInt', {
    ...common,
    dtypes: ['int32'],
    args: (draw) => [
      draw.shape(),
      draw.pick(0, -7, -(2 ** 31)),
      draw.pick(1, 6, 2 ** 24 + 3, 2 ** 31),
      seed(draw),
    ],
    reference: uniformInts,
    accuracy: exact,
    refuses: { 'an empty range': [[2], 3, 3], 'a range beyond int32': [[2], 0, 2 ** 32] },
  }),
  ...bellSpecs('randomNormal', normal, Infinity),
  ...bellSpecs('truncatedNormal', truncatedNormal, 2),
  spec('randomStandardNormal', {
    ...common,
    args: (draw) => [draw.shape(), draw.optional(draw.dtype), seed(draw)],
    reference: (shape, _, from) => sampled(shape, from, normal).withScale(2),
    accuracy: ulpOf(12, 'the spread'),
    refuses: { bools: [[2], 'bool'] },
  }),
  spec('randomGamma', {
    ...common,
    dtypes: ['float32', 'int32'],
    args: (draw) => {
      const alpha = draw.pick(draw.float(0.1, 1), 1, draw.float(1, 30));
      return [draw.shape(), alpha, draw.optional(draw.float(0.1, 4)), draw.dtype, seed(draw)];
    },
    verify: ([result], shape, alpha, beta = 1, dtype, from) => {
      const stream = streamOf(from);
      const wanted = build(shape, (_, i) => gamma(stream, i, alpha) / beta);
      const allowed = (value: number): number =>
        1e-5 * (value + alpha / beta) + (dtype === 'int32' ? 0.5 : 0);
      return wrongForm(result, shape, dtype) ?? strayed(result, wanted, allowed, 1 + wanted.size / 10_000);
    },
    accuracy: ulpOf(84, 'the mean, but for one sample in 10,000'),
    refuses: { 'an alpha of 0': [[2], 0], 'a negative beta': [[2], 1, -1] },
  }),
  spec('multinomial', {
    args: (draw) => {
      const [rows, outcomes, samples] = draw.sizes(3, { min: [0, 2, 0] });
      const normalized = draw.optional(draw.bool());
      const logits = draw.tensor(draw.bool() ? [outcomes] : [rows, outcomes]);
      const weights = logits.map((value, i) => (i % outcomes === 1 ? 0.5 : Math.max(0, value)));
      return [normalized ? weights : logits, samples, seed(draw), normalized];
    },
    verify: ([result], logits, samples, from, normalized) =>
      wrongForm(result, logits.shape.with(-1, samples), 'int32') ??
      misdrawn(result, normalized ? logits : logSoftmax(logits).map(Math.exp), from),
    accuracy: exact,
    edges: 'none',
    examples: [[array([-Infinity, 500, -Infinity, 501, -Infinity]), 2000, 1, false]],
    refuses: { 'one outcome': [filled([1]), 2], 'rank 3': [filled([2, 2, 2]), 2] },
    refusesDtypes: [],
  }),
  spec('dropout', {
    args: (draw) => {
      const x = draw.tensor();
      return [
        x,
        draw.pick(draw.float(0, 0.95), 0.5, 0),
        draw.optional<Shape>(draw.broadcastable(x.shape)),
        seed(draw),
      ];
    },
    reference: (x, rate, noiseShape = x.shape, from) =>
      zip([x, sampled(noiseShape, from, ([word]) => unit(word))], (value, u) =>
        u >= rate ? value / (1 - rate) : 0,
      ),
    accuracy: ulp(2),
    edges: 'nonFinite',
    refuses: {
      'a rate of 1': [filled([2]), 1],
      'noise that does not broadcast': [filled([2]), 0.5, [3, 2]],
      int32: [filled([2], 'int32'), 0.5],
    },
  }),
];
