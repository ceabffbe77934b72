import { describeValue, fail } from '../engine/errors';
import { DATA_TYPES, type DataType } from '../tensor/dtype';

interface Rule {
  /** Completes "must be …". */
  readonly expected: string;
  readonly holds: (value: unknown) => boolean;
}

/** The type, bounds and default of an op's attribute. `Needed` says whether a caller must give it. */
export class Attr<T = unknown, Needed extends boolean = boolean> {
  constructor(
    readonly doc: string,
    private readonly rules: readonly Rule[],
    readonly required: Needed,
    readonly defaultValue?: T,
  ) {}

  default(value: T): Attr<T, false> {
    return new Attr(this.doc, this.rules, false, value);
  }

  optional(): Attr<T | undefined, false> {
    return new Attr<T | undefined, false>(this.doc, this.rules, false);
  }

  greaterThan(bound: number): Attr<T, Needed> {
    return this.bounded(`greater than ${bound}`, (value) => value > bound);
  }

  atLeast(bound: number): Attr<T, Needed> {
    return this.bounded(`at least ${bound}`, (value) => value >= bound);
  }

  lessThan(bound: number): Attr<T, Needed> {
    return this.bounded(`less than ${bound}`, (value) => value < bound);
  }

  atMost(bound: number): Attr<T, Needed> {
    return this.bounded(`at most ${bound}`, (value) => value <= bound);
  }

  /** Throws unless `value` has this type and keeps these bounds. */
  check(name: string, value: unknown): void {
    for (const { expected, holds } of this.rules) {
      if (!holds(value)) fail(`${name} must be ${expected}, but is ${describeValue(value)}`);
    }
  }

  /** A bound on a list holds for each number in it. */
  private bounded(expected: string, within: (value: number) => boolean): Attr<T, Needed> {
    const holds = (value: unknown): boolean =>
      Array.isArray(value) ? value.every(holds) : within(value as number);
    return new Attr(this.doc, [...this.rules, { expected, holds }], this.required, this.defaultValue);
  }
}

type Check = (value: unknown) => boolean;

const isNumber: Check = (value) => typeof value === 'number';
const isString: Check = (value) => typeof value === 'string';
const listOf =
  (check: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every((item) => check(item));
const isInts = listOf(Number.isInteger);

function custom<T>(expected: string, holds: Check, doc = ''): Attr<T, true> {
  return new Attr<T, true>(doc, [{ expected, holds }], true);
}

function kind<T>(expected: string, holds: Check): (doc?: string) => Attr<T, true> {
  return (doc) => custom<T>(expected, holds, doc);
}

function oneOf<const T>(choices: readonly T[], doc?: string): Attr<T, true> {
  const expected = `one of ${choices.map(describeValue).join(', ')}`;
  return custom<T>(expected, (value) => choices.includes(value as T), doc);
}

/**
 * Declares the attributes of an op.
 * @example attr.float('How much to scale by.').default(1).greaterThan(0)
 */
export const attr = {
  float: kind<number>('a number', isNumber),
  int: kind<number>('a whole number', Number.isInteger),
  bool: kind<boolean>('true or false', (value) => typeof value === 'boolean'),
  string: kind<string>('a string', isString),
  floats: kind<readonly number[]>('a list of numbers', listOf(isNumber)),
  ints: kind<readonly number[]>('a list of whole numbers', isInts),
  strings: kind<readonly string[]>('a list of strings', listOf(isString)),
  intOrInts: kind<number | readonly number[]>(
    'a whole number or a list of them',
    (value) => Number.isInteger(value) || isInts(value),
  ),
  intPairs: kind<readonly (readonly number[])[]>(
    'a list of pairs of whole numbers',
    listOf((pair) => isInts(pair) && (pair as number[]).length === 2),
  ),
  dtype: (doc?: string): Attr<DataType, true> => oneOf(DATA_TYPES, doc),
  oneOf,
  /** Any other type. `expected` completes "must be …". */
  custom,
};
