// What a tensor is filled with. A seed and a style give the contents, however large the tensor is.
import type { Edges } from '../accuracy';
import { idOfText, NdArray } from '../reference/nd-array';
import type { DType } from '../reference/nd-array';
import { sizeOf } from '../reference/shape';
import type { Shape } from '../reference/shape';
import { Random } from './random';

type Range = readonly [low: number, high: number];

export interface Contents {
  /** The dtype of the case, unless given. */
  dtype?: DType;
  /** No value is outside it. Both ends may occur. */
  range?: Range;
  /** Where ordinary values lie, and gradients are taken. Edge values still go everywhere. */
  typical?: Range;
  nonZero?: boolean;
  /** Overrides the spec's edges for this tensor. */
  edges?: Edges;
  /** False for a tensor that the op has no gradient for. */
  gradient?: boolean;
}

/** `smooth` values are distinct and away from 0, for finite differences. */
export type Flavour = 'ordinary' | 'edges' | 'smooth';

type Source = (offset: number) => number;
type Style = (random: Random, range: Range, size: number) => Source;

const uniform: Style = (random, [low, high]) => {
  return () => random.between(low, high);
};

function stepped(step: number): Style {
  return (random, range, size) => {
    const source = uniform(random, range, size);
    return (i) => Math.round(source(i) / step) * step + 0;
  };
}

function oneSided(side: 0 | 1): Style {
  return (random, range, size) => {
    const middle = (range[0] + range[1]) / 2;
    return uniform(random, side ? [middle, range[1]] : [range[0], middle], size);
  };
}

const constant: Style = (random, [low, high]) => {
  const value = random.between(low, high);
  return () => value;
};

// Few terms make the bound of a long sum tight, and the ends are where loops go wrong.
const sparse: Style = (random, [low, high], size) => {
  const density = Math.min(0.3, 4 / Math.sqrt(size));
  return (i) => (i === 0 || i >= size - 2 || random.chance(density) ? random.between(low, high) : 0);
};

const monotonic: Style = (random, range, size) => {
  const [from, to] = random.chance(0.5) ? range : [range[1], range[0]];
  return (i) => from + ((to - from) * (i + random.unit())) / size;
};

const distinct: Style = (random, [low, high], size) => {
  const strata = random.shuffle(Float64Array.from({ length: size }, (_, i) => i));
  const gap = low < 0 && high > 0 ? 0.05 : 0;
  return (i) => {
    const value = low + ((high - low) * (strata[i] + random.between(0.1, 0.9))) / size;
    return value * (1 - gap) + gap * (value < 0 ? low : high);
  };
};

const STYLES = [
  uniform,
  stepped(1),
  uniform,
  oneSided(1),
  oneSided(0),
  stepped(0.5),
  constant,
  sparse,
  monotonic,
];
export const STYLE_COUNT = STYLES.length;

const FLOAT_MAX = (2 - 2 ** -23) * 2 ** 127;
const NON_FINITE = [NaN, NaN, Infinity, -Infinity, -0, 0];
const LANDMARKS = [0, 0, 2 ** -149, 2 ** -126, 2 ** -24, 0.5, 1, 1, 1.5, 2, 2.5, 3, 6, FLOAT_MAX];
// Where exp overflows and underflows, and where floats stop having fractions or fitting an integer.
LANDMARKS.push(87.33655, 88.72284, 89.41599, 103.97208, 2 ** 22 + 0.5, 2 ** 23, 2 ** 24, 2 ** 31, 2 ** 32);
const INT_LANDMARKS = [0, 1, -1, 2, -2, 2 ** 31 - 1, -(2 ** 31), 1 - 2 ** 31, 2 ** 24 + 1, -(2 ** 24) - 1];
INT_LANDMARKS.push(255, 256, 32768, 46341, 65536, 2 ** 30);
const TEXTS = ['', 'a', 'b', 'ab', 'a b', ' a,b ', 'tensor', 'Zoë', '数', '🙂'];

function anyFiniteFloat(random: Random): number {
  const [sort, sign] = [random.unit(), random.sign()];
  if (sort < 0.15) return sign * random.pick(LANDMARKS);
  if (sort < 0.22)
    return sign * Math.min(FLOAT_MAX, random.pick(LANDMARKS) * (1 + random.int(-4, 4) / 2 ** 24));
  if (sort < 0.26) return sign * random.int(1, 64) * (random.chance(0.5) ? Math.PI / 2 : 0.5);
  if (sort < 0.3) return sign * (1 + random.sign() * Math.exp(random.between(-16, 0)));
  if (sort < 0.4) return sign * random.between(0, 110);
  if (sort < 0.65) return sign * Math.exp(random.between(-4, 4));
  return sign * Math.exp(sort < 0.82 ? random.between(-20, 20) : random.between(-103, 88.7));
}

function anyInt(random: Random): number {
  if (random.chance(0.3)) return random.pick(INT_LANDMARKS);
  return random.bits() >> (random.chance(0.5) ? 0 : random.int(0, 30));
}

/** From a single odd element, which a long reduction must not lose, to one in three. */
function sprinkle(source: Source, odd: () => number, random: Random, size: number): Source {
  const density = random.pick([0, 1 / Math.sqrt(size + 8), 0.1, 0.3]);
  const certain = random.pick([0, size - 1, random.int(0, size - 1), random.int(0, size - 1)]);
  return (i) => (i === certain || random.chance(density) ? odd() : source(i));
}

function withEdges(source: Source, dtype: DType, contents: Contents, random: Random, size: number): Source {
  const { range, edges } = contents;
  if (edges === 'none') return source;
  if (range) return sprinkle(source, () => random.pick(range), random, size);
  if (dtype === 'int32') return () => anyInt(random);
  if (edges !== 'nonFinite' && (size > 1000 || random.chance(0.7))) source = () => anyFiniteFloat(random);
  const odd = edges === 'finite' ? [0, -0] : random.chance(0.5) ? NON_FINITE : [random.pick(NON_FINITE)];
  return sprinkle(source, () => random.pick(odd), random, size);
}

function sourceOf(
  dtype: DType,
  contents: Contents,
  flavour: Flavour,
  style: number,
  random: Random,
  size: number,
): Source {
  if (dtype === 'string') return () => idOfText(random.pick(TEXTS));
  if (dtype === 'bool') {
    const density = [0.5, 0.5, 0.1, 0.9, 0, 1, 1 / size, 1 - 1 / size, 0.5][style];
    return () => +random.chance(density);
  }
  const reach =
    flavour === 'smooth' ? 2 : dtype === 'int32' ? random.pick([3, 10, 100]) : random.pick([1, 4, 4, 10]);
  const [low, high] = contents.typical ?? contents.range ?? [-reach, reach];
  if (dtype !== 'int32' && flavour === 'smooth') return distinct(random, [low, high], size);
  const source = STYLES[style](random, dtype === 'int32' ? [low - 0.49, high + 0.49] : [low, high], size);
  const bounded: Source = (i) => Math.min(Math.max(source(i), low), high);
  return flavour === 'edges' ? withEdges(bounded, dtype, contents, random, size) : bounded;
}

export function fill(
  shape: Shape,
  contents: Contents & { dtype: DType },
  flavour: Flavour,
  style: number,
  seed: number,
): NdArray {
  const { dtype, nonZero, range } = contents;
  const random = new Random(seed);
  const plane = (): Float64Array => {
    const values = new Float64Array(sizeOf(shape));
    const source = sourceOf(dtype, contents, flavour, style, random, values.length);
    for (let i = 0; i < values.length; i++) {
      const value = dtype === 'int32' ? Math.round(source(i)) | 0 : Math.fround(source(i));
      values[i] = nonZero && value === 0 ? Math.fround(range ? range[1] || range[0] : 1) : value;
    }
    return values;
  };
  return new NdArray(shape, dtype, plane(), dtype === 'complex64' ? plane() : undefined);
}
