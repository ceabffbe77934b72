// A spec draws its arguments with plain code, so that one can depend on another. Every draw is a whole number
// that is recorded. fast-check generates and shrinks these records: smaller numbers give simpler arguments.
import * as fc from 'fast-check';
import { Random, seedFor, stratified } from './random';

/** Each sort of choice has a list of its own, so that dropping an axis does not shift the other choices. */
const LANES = ['ranks', 'sizes', 'options', 'contents'] as const;
export type Lane = (typeof LANES)[number];

export interface Choices {
  /** Counts the inputs of a case. It sets the size of the input, and is not shrunk. */
  readonly turn: number;
  /** The same for all the inputs of a case. With `turn`, it gives the choices that are not yet recorded. */
  readonly seed: number;
  readonly lanes: Readonly<Record<Lane, number[]>>;
}

/** Replays a record, and extends it where it ends. */
export class Chooser {
  readonly random: Random;
  private readonly used = { ranks: 0, sizes: 0, options: 0, contents: 0 };

  constructor(private readonly choices: Choices) {
    this.random = new Random(choices.seed + Math.imul(choices.turn, 0x632be5ab));
  }

  /** A number from `low` to `high`: the recorded one, or else what `pick` makes of a number from 0 to 1. */
  choose(
    lane: Lane,
    low: number,
    high: number,
    pick = (unit: number) => low + unit * (high - low + 1),
  ): number {
    if (!(low <= high)) throw new Error(`There is nothing to draw between ${low} and ${high}.`);
    const { lanes, seed, turn } = this.choices;
    const recorded = lanes[lane];
    const position = this.used[lane]++;
    recorded[position] ??= Math.floor(pick(stratified(seedFor(seed + 1024 * position, lane[0]), turn))) - low;
    recorded[position] = Math.max(0, Math.min(recorded[position], high - low));
    return low + recorded[position];
  }
}

function withLane(choices: Choices, lane: Lane, numbers: number[]): Choices {
  const { ranks, sizes, options, contents } = choices.lanes;
  const lanes = { ranks: [...ranks], sizes: [...sizes], options: [...options], contents: [...contents] };
  return { ...choices, lanes: { ...lanes, [lane]: numbers } };
}

/** The same choices, but for one lane that is drawn afresh. */
export function redraw(choices: Choices, lane: Lane): Choices {
  return { ...withLane(choices, lane, []), seed: choices.seed + 1 };
}

function* simpler(choices: Choices): Generator<Choices> {
  const { ranks, sizes } = choices.lanes;
  for (let axis = 0; ranks[0] > 0 && axis < sizes.length; axis++) {
    yield withLane(
      withLane(choices, 'ranks', ranks.with(0, ranks[0] - 1)),
      'sizes',
      sizes.toSpliced(axis, 1),
    );
  }
  // Large steps in every place come before small steps in any.
  const steps = [(): number => 0, (n: number): number => Math.min(n, 1)];
  for (const share of [2, 8, Infinity]) steps.push((n: number) => n - Math.max(1, Math.floor(n / share)));
  for (const step of steps) {
    for (const lane of LANES) {
      const numbers = choices.lanes[lane];
      for (const [i, n] of numbers.entries()) {
        // Only 0 is simpler among the seeds of contents.
        if (n === 0 || step(n) === n || (lane === 'contents' && step(n) > 0)) continue;
        yield withLane(choices, lane, numbers.with(i, step(n)));
      }
    }
  }
}

/** A fault that shows only in large inputs would otherwise take minutes to shrink. */
const SHRINK_TIME_MS = 1500;

/** Make one for each case: it counts its turns and its time to shrink. */
export class ChoicesArbitrary extends fc.Arbitrary<Choices> {
  private turn = 0;
  private seed?: number;
  private deadline?: number;

  generate(random: fc.Random): fc.Value<Choices> {
    const lanes = { ranks: [], sizes: [], options: [], contents: [] };
    this.seed ??= random.nextInt(0, 2 ** 31 - 1);
    return new fc.Value({ turn: this.turn++, seed: this.seed, lanes }, undefined);
  }

  canShrinkWithoutContext(_value: unknown): _value is Choices {
    return false;
  }

  shrink(choices: Choices): fc.Stream<fc.Value<Choices>> {
    const deadline = (this.deadline ??= performance.now() + SHRINK_TIME_MS);
    return new fc.Stream(simpler(choices))
      .takeWhile(() => performance.now() < deadline)
      .map((each) => new fc.Value(each, undefined));
  }
}
