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

/**
 * `smooth` values are distinct and away from 0, for finite differences. `level` values are all equal, so that
 * a sum taken in order rounds the same way at every step and drifts. `corners` are so few edge values that
 * every pair of them meets.
 */
export type Flavour = 'ordinary' | 'edges' | 'corners' | 'smooth' | 'level';

type Style = (values: Float64Array, random: Random, low: number, high: number) => void;

const uniform: Style = (values, random, low, high) => {
  for (let i = 0; i < values.length; i++) values[i] = random.between(low, high);
};

const upperHalf: Style = (values, random, low, high) => uniform(values, random, (low + high) / 2, high);
const lowerHalf: Style = (values, random, low, high) => uniform(values, random, low, (low + high) / 2);
const constant: Style = (values, random, low, high) => values.fill(random.between(low, high));
const level: Style = (values, random, low, high) => values.fill(low + (high - low) * random.between(0.6, 1));

/** Gives ties, and zeros. */
function stepped(step: number): Style {
  return (values, random, low, high) => {
    for (let i = 0; i < values.length; i++)
      values[i] = Math.floor(random.between(low, high) / step + 0.5) * step;
  };
}

// Few terms make the bound of a long sum tight, and the ends are where loops go wrong.
const sparse: Style = (values, random, low, high) => {
  const size = values.length;
  const places = [0, size - 2, size - 1];
  while (places.length < Math.min(0.3 * size, 4 * Math.sqrt(size))) places.push(random.int(0, size - 1));
  for (const place of places) values[Math.max(place, 0)] = random.between(low, high);
};

const monotonic: Style = (values, random, low, high) => {
  const step = (high - low) / values.length;
  for (let i = 0; i < values.length; i++) values[i] = low + step * (i + random.unit());
  if (random.chance(0.5)) values.reverse();
};

const distinct: Style = (values, random, low, high) => {
  const gap = low < 0 && high > 0 ? 0.05 : 0;
  for (let i = 0; i < values.length; i++) {
    const value = low + ((high - low) * (i + random.between(0.1, 0.9))) / values.length;
    values[i] = value * (1 - gap) + gap * (value < 0 ? low : high);
  }
  random.shuffle(values);
};

const STYLES = [
  uniform,
  uniform,
  upperHalf,
  lowerHalf,
  stepped(1),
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
const FINITE_CORNERS = [0, 2 ** -149, 0.5, 1, 2, 3, FLOAT_MAX].flatMap((x) => [x, -x]);
const CORNERS = [...FINITE_CORNERS, NaN, Infinity, -Infinity];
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
function sprinkle(values: Float64Array, random: Random, odd: readonly number[]): void {
  const last = values.length - 1;
  const count = random.pick([0, Math.sqrt(last), last / 10, last / 3]);
  for (let i = 0; i < count; i++) values[random.int(0, last)] = random.pick(odd);
  values[random.pick([0, last, random.int(0, last), random.int(0, last)])] = random.pick(odd);
}

function addEdges(
  values: Float64Array,
  random: Random,
  { dtype, range, edges }: Contents,
  flavour: Flavour,
): void {
  if (range) return sprinkle(values, random, range);
  const isInt = dtype === 'int32';
  if (flavour === 'corners' && (isInt || edges !== 'nonFinite')) {
    const corners = isInt ? INT_LANDMARKS : edges === 'finite' ? FINITE_CORNERS : CORNERS;
    for (let i = 0; i < values.length; i++) values[i] = random.pick(corners);
    return;
  }
  if (isInt || (edges !== 'nonFinite' && (values.length > 1000 || random.chance(0.7)))) {
    for (let i = 0; i < values.length; i++) values[i] = isInt ? anyInt(random) : anyFiniteFloat(random);
  }
  if (isInt) return;
  if (edges === 'finite') sprinkle(values, random, [0, -0]);
  else sprinkle(values, random, random.chance(0.5) ? NON_FINITE : [random.pick(NON_FINITE)]);
}

function fillNumbers(
  values: Float64Array,
  random: Random,
  contents: Contents,
  flavour: Flavour,
  style: number,
): void {
  const { dtype, typical, range, edges, nonZero } = contents;
  const isInt = dtype === 'int32';
  const reach = flavour === 'smooth' ? 2 : random.pick(isInt ? [3, 10, 100] : [1, 4, 4, 10]);
  const [low, high] = typical ?? range ?? [-reach, reach];
  if (isInt) STYLES[style](values, random, low - 0.49, high + 0.49);
  else
    (flavour === 'smooth' ? distinct : flavour === 'level' ? level : STYLES[style])(
      values,
      random,
      low,
      high,
    );
  for (let i = 0; i < values.length; i++)
    values[i] = values[i] < low ? low : values[i] > high ? high : values[i];
  if ((flavour === 'edges' || flavour === 'corners') && edges !== 'none')
    addEdges(values, random, contents, flavour);
  const notZero = Math.fround(range ? range[1] || range[0] : 1);
  for (let i = 0; i < values.length; i++) {
    const value = isInt ? Math.floor(values[i] + 0.5) | 0 : Math.fround(values[i]);
    values[i] = nonZero && value === 0 ? notZero : value;
  }
}

export function fill(
  shape: Shape,
  contents: Contents & { dtype: DType },
  flavour: Flavour,
  style: number,
  seed: number,
): NdArray {
  const { dtype } = contents;
  const random = new Random(seed);
  const size = sizeOf(shape);
  const plane = (): Float64Array => {
    const values = new Float64Array(size);
    if (dtype === 'string') return values.map(() => idOfText(random.pick(TEXTS)));
    if (dtype === 'bool') {
      const density = [0.5, 0.5, 0.5, 0.1, 0.9, 0, 1, 1 / size, 1 - 1 / size][style];
      for (let i = 0; i < size; i++) values[i] = +random.chance(density);
    } else if (size > 0) {
      fillNumbers(values, random, contents, flavour, style);
    }
    return values;
  };
  return new NdArray(shape, dtype, plane(), dtype === 'complex64' ? plane() : undefined);
}
