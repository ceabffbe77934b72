import type { Edges } from '../accuracy';
import type { DType, NdArray } from '../reference/nd-array';
import { axesOf } from '../reference/shape';
import type { Shape } from '../reference/shape';
import { Chooser } from './choices';
import type { Choices } from './choices';
import { fill, STYLE_COUNT } from './contents';
import type { Contents, Flavour } from './contents';
import { splitSize } from './sizes';

const MAX_RANK = 8;
/** Up to this budget, shapes may be empty and of any size. Above it they use the budget up. */
const SMALL_BUDGET = 1000;
/** Tiles and blocks show only where several axes are long, and that takes a low rank. */
const LARGE_RANKS = [1, 1, 1, 2, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 6, 7, 8];
const MAX_WORK = 2_400_000;

/** What the kind of test asks of a spec's generator. */
export interface Setting {
  readonly dtype: DType;
  readonly flavour: Flavour;
  readonly edges: Edges;
  readonly budget: number;
}

interface SizeLimits {
  /** The least of each length: 0, unless given. */
  min?: number | readonly number[];
  max?: number | readonly number[];
  /** About the most that the lengths multiply to: `draw.budget`, unless given. */
  budget?: number;
}

interface ShapeLimits extends SizeLimits {
  rank?: number;
  minRank?: number;
  maxRank?: number;
}

/** The source of a spec's arguments. Whatever is drawn from it is shrunk when a case fails. */
export class Draw {
  /** The dtype that this case is about: one of the spec's. */
  readonly dtype: DType;
  /** About how many elements the largest tensor should have: from a dozen to over 100,000. */
  readonly budget: number;
  /** The budget for lengths that multiply to a count of multiply-adds. */
  readonly work: number;
  /** Whether the arguments are for a gradient test. */
  readonly forGradient: boolean;
  /** The tensors drawn with `gradient: false`. */
  readonly constants = new Set<NdArray>();
  private readonly chooser: Chooser;
  private readonly drawn = new Map<string, NdArray>();
  private tensorCount = 0;

  constructor(
    choices: Choices,
    private readonly setting: Setting,
  ) {
    this.chooser = new Chooser(choices);
    this.dtype = setting.dtype;
    this.budget = setting.budget;
    this.work = Math.min(setting.budget * (setting.budget > SMALL_BUDGET ? 16 : 4), MAX_WORK);
    this.forGradient = setting.flavour === 'smooth';
  }

  /** Both ends are included. Shrinks to `low`. */
  int(low: number, high: number): number {
    return this.chooser.choose('options', low, high);
  }

  /** A value that float32 holds exactly. */
  float(low: number, high: number): number {
    return Math.fround(low + ((high - low) * this.int(0, 1000)) / 1000);
  }

  bool(probability = 0.5): boolean {
    return this.chooser.choose('options', 0, 1, (unit) => +(unit < probability)) === 1;
  }

  /** Shrinks to the first. */
  pick<const T extends readonly unknown[]>(...items: T): T[number] {
    return items[this.int(0, items.length - 1)];
  }

  /** The value, or now and then `undefined`, which tries the op's default. */
  optional<T>(value: T): T | undefined {
    return this.bool(0.75) ? value : undefined;
  }

  list<T>(length: number, item: (position: number) => T): T[] {
    return Array.from({ length }, (_, position) => item(position));
  }

  permutation(length: number): number[] {
    const left = axesOf(null, length);
    return this.list(length, () => left.splice(this.int(0, left.length - 1), 1)[0]);
  }

  /** An axis, counted from either end. */
  axis(rank: number): number {
    return this.int(0, rank - 1) - (this.bool(0.3) ? rank : 0);
  }

  /** The `axis` argument of a reduction: nothing, one axis, or several in any order. */
  axes(rank: number): number | number[] | undefined {
    const form = this.pick('all', 'one', 'one', 'several', 'several');
    if (form === 'all' || rank === 0) return undefined;
    if (form === 'one') return this.axis(rank);
    const axes = this.permutation(rank).slice(0, this.int(1, rank));
    return axes.map((axis) => (this.bool(0.2) ? axis - rank : axis));
  }

  /** Lengths that share a budget. They fall on both sides of vector, tile and block sizes. */
  sizes(count: number, { min = 0, max = Infinity, budget = this.budget }: SizeLimits = {}): number[] {
    const { random } = this.chooser;
    const each = (limit: number | readonly number[]): number[] =>
      this.list(count, (i) => (typeof limit === 'number' ? limit : limit[i]));
    const [lows, highs] = [each(min), each(max)];
    const isSmall = this.budget <= SMALL_BUDGET;
    const total = budget * (isSmall ? random.between(0.1, 1) ** 2 : random.between(1, 1.15));
    const fresh = splitSize(Math.max(total, isSmall ? 1.8 ** count : 1), highs, random);
    if (isSmall && count > 0 && random.chance(0.2)) fresh[random.int(0, count - 1)] = random.int(0, 1);
    // A shrunk record can pair lengths that were never drawn together.
    let room = 4 * Math.max(budget, 2 ** count);
    return fresh.map((length, i) => {
      const high = Math.max(lows[i], Math.min(highs[i], Math.ceil(room)));
      const chosen = this.chooser.choose('sizes', lows[i], high, () => length);
      room /= Math.max(1, chosen);
      return chosen;
    });
  }

  size(limits?: SizeLimits): number {
    return this.sizes(1, limits)[0];
  }

  /** A shape of rank 0 to 8, empty now and then unless `min` is 1. */
  shape({ rank, minRank = rank ?? 0, maxRank = rank ?? MAX_RANK, ...limits }: ShapeLimits = {}): number[] {
    const pick = (unit: number): number =>
      this.budget <= SMALL_BUDGET
        ? minRank + (maxRank - minRank + 1) * unit ** 1.2
        : Math.max(minRank - 1, 0) + LARGE_RANKS[Math.floor(unit * LARGE_RANKS.length)];
    return this.sizes(this.chooser.choose('ranks', minRank, maxRank, pick), limits);
  }

  /** A shape that broadcasts to the given one. */
  broadcastable(shape: Shape): number[] {
    const dropped = this.bool(0.4) ? this.int(0, shape.length) : 0;
    return shape.slice(dropped).map((length) => (this.bool(0.35) ? 1 : length));
  }

  /** Shapes that broadcast together: all equal, or with some or all of them stretched. */
  broadcastShapes(count: number, limits?: ShapeLimits): number[][] {
    const shape = this.shape(limits);
    const form = this.pick('equal', 'one whole', 'one whole', 'crossed');
    if (form === 'equal') return this.list(count, () => shape);
    const whole = this.int(0, count - 1);
    if (form === 'one whole')
      return this.list(count, (i) => (i === whole ? shape : this.broadcastable(shape)));
    const owners = shape.map(() => this.int(0, count - 1));
    return this.list(count, (i) =>
      shape.map((length, axis) => (owners[axis] === i || this.bool(0.3) ? length : 1)),
    );
  }

  /** A tensor, filled as the kind of test wants it. Now and then it is one that was drawn before. */
  tensor(shape: Shape = this.shape(), contents: Contents = {}): NdArray {
    const { chooser, setting } = this;
    const full = { ...contents, dtype: contents.dtype ?? this.dtype, edges: contents.edges ?? setting.edges };
    const style = chooser.choose('contents', 0, STYLE_COUNT - 1);
    const seed = chooser.choose('contents', 0, 2 ** 30) + this.tensorCount++;
    const mayRepeat = !this.forGradient && this.budget <= SMALL_BUDGET;
    const repeats = chooser.choose('contents', 0, 1, (unit) => +(mayRepeat && unit < 0.1));
    const key = JSON.stringify([shape, full]);
    const tensor = (repeats && this.drawn.get(key)) || fill(shape, full, setting.flavour, style, seed);
    this.drawn.set(key, tensor);
    if (contents.gradient === false) this.constants.add(tensor);
    return tensor;
  }

  /** int32 values from 0 up to, and without, `bound`, with repeats. */
  indices(shape: Shape, bound: number): NdArray {
    return this.tensor(shape, { dtype: 'int32', range: [0, bound - 1], edges: 'all' });
  }
}
