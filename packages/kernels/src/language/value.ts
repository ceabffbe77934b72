import type { Block, Intrinsic, Operation, Register, ScalarType } from './ir';
import { simplify } from './simplify';
import { append, openBlock } from './trace';

export type Float = Value<'float32'>;
export type Int = Value<'int32'>;
export type Uint = Value<'uint32'>;
export type Bool = Value<'bool'>;

/** A plain number takes the type of the value beside it. */
export type Operand<T extends ScalarType> = Value<T> | number;

/** A constant's number, the index of an argument, a coordinate or a buffer, or the register of a `read`. */
export type Immediate = number | readonly number[] | Register | undefined;

const FLOATS: ScalarType[] = ['float32'];
const INTEGERS: ScalarType[] = ['int32', 'uint32'];
const NUMBERS = [...FLOATS, ...INTEGERS];
const BITS: ScalarType[] = [...INTEGERS, 'bool'];

/** A value in a kernel. Its methods add to the kernel that is being traced. `ir.ts` says what they mean. */
export class Value<T extends ScalarType = ScalarType> {
  constructor(
    readonly op: Operation | Intrinsic,
    readonly type: T,
    readonly args: readonly Value[],
    readonly immediate: Immediate,
    /** Whether it holds one number for each lane of a CPU's vector. Scalars spread over the lanes. */
    readonly vector: boolean,
    /** Where it was computed. A constant belongs nowhere. */
    readonly block?: Block,
  ) {}

  add(other: Operand<T>): Value<T> {
    return this.apply('add', NUMBERS, other);
  }
  sub(other: Operand<T>): Value<T> {
    return this.apply('sub', NUMBERS, other);
  }
  mul(other: Operand<T>): Value<T> {
    return this.apply('mul', NUMBERS, other);
  }
  div(other: Operand<T>): Value<T> {
    return this.apply('div', NUMBERS, other);
  }
  /** `this * factor + addend`. */
  mulAdd(factor: Operand<T>, addend: Operand<T>): Value<T> {
    return this.type === 'float32'
      ? this.apply('mulAdd', FLOATS, factor, addend)
      : this.mul(factor).add(addend);
  }
  neg(): Value<T> {
    return this.apply('neg', NUMBERS);
  }
  abs(): Value<T> {
    return this.apply('abs', ['float32', 'int32']);
  }
  min(other: Operand<T>): Value<T> {
    return this.type === 'bool' ? this.and(other) : this.apply('min', NUMBERS, other);
  }
  max(other: Operand<T>): Value<T> {
    return this.type === 'bool' ? this.or(other) : this.apply('max', NUMBERS, other);
  }
  /** Several times cheaper than `max` on a CPU. A NaN in `this` stays; a NaN in `bound` is ignored. */
  atLeast(bound: Operand<T>): Value<T> {
    return this.type === 'float32' ? this.apply('atLeast', FLOATS, bound) : this.max(bound);
  }
  atMost(bound: Operand<T>): Value<T> {
    return this.type === 'float32' ? this.apply('atMost', FLOATS, bound) : this.min(bound);
  }
  clamp(low: Operand<T>, high: Operand<T>): Value<T> {
    return this.atLeast(low).atMost(high);
  }

  sqrt(this: Float): Float {
    return this.apply('sqrt', FLOATS);
  }
  floor(this: Float): Float {
    return this.apply('floor', FLOATS);
  }
  ceil(this: Float): Float {
    return this.apply('ceil', FLOATS);
  }
  trunc(this: Float): Float {
    return this.apply('trunc', FLOATS);
  }
  round(this: Float): Float {
    return this.apply('round', FLOATS);
  }
  /** The same value, which no compiler may merge with the arithmetic that follows. Free on a CPU. */
  rounded(this: Float): Float {
    return this.apply('rounded', FLOATS);
  }

  /** The remainder of `div`, with the sign of `this`. */
  rem(other: Operand<T>): Value<T> {
    return this.apply('rem', INTEGERS, other);
  }
  /** The upper 32 bits of the 64-bit product. */
  mulHigh(this: Uint, other: Operand<'uint32'>): Uint {
    return this.apply('mulHigh', ['uint32'], other);
  }
  shl(count: Operand<T>): Value<T> {
    return this.apply('shl', INTEGERS, count);
  }
  /** Keeps the sign of an int32. */
  shr(count: Operand<T>): Value<T> {
    return this.apply('shr', INTEGERS, count);
  }
  leadingZeros(): Value<T> {
    return this.apply('leadingZeros', INTEGERS);
  }
  and(other: Operand<T>): Value<T> {
    return this.apply('and', BITS, other);
  }
  or(other: Operand<T>): Value<T> {
    return this.apply('or', BITS, other);
  }
  xor(other: Operand<T>): Value<T> {
    return this.apply('xor', BITS, other);
  }
  not(): Value<T> {
    return this.apply('not', BITS);
  }

  eq(other: Operand<T>): Bool {
    return compare('eq', this, this.like(other));
  }
  ne(other: Operand<T>): Bool {
    return compare('ne', this, this.like(other));
  }
  lt(other: Operand<T>): Bool {
    return compare('lt', this, this.like(other));
  }
  le(other: Operand<T>): Bool {
    return compare('le', this, this.like(other));
  }
  gt(other: Operand<T>): Bool {
    return this.like(other).lt(this);
  }
  ge(other: Operand<T>): Bool {
    return this.like(other).le(this);
  }

  /** The nearest thing to this number in another type. */
  to<U extends ScalarType>(type: U): Value<U> {
    return (type as ScalarType) === this.type ? (this as Value as Value<U>) : emit('convert', type, [this]);
  }
  /** The same 32 bits, read as another type. */
  bitsAs<U extends Exclude<ScalarType, 'bool'>>(type: U): Value<U> {
    this.expect('bitcast', NUMBERS);
    return (type as ScalarType) === this.type ? (this as Value as Value<U>) : emit('bitcast', type, [this]);
  }

  /** An operand as a value of this type. */
  like(operand: Operand<T>): Value<T> {
    if (typeof operand === 'number') {
      if (operand % 1 && INTEGERS.includes(this.type))
        throw new TypeError(`Expected ${this.type}, but found ${operand}.`);
      return constant(this.type, operand);
    }
    checkInScope(operand);
    if (operand.type !== this.type) throw new TypeError(`Expected ${this.type}, but found ${operand.type}.`);
    return operand;
  }

  /** JavaScript calls this for `a + b` and `a < b`, which would otherwise give nonsense. */
  valueOf(): never {
    throw new TypeError('A value in a kernel is not a number. Use its methods, such as add and lt.');
  }

  private apply(op: Operation, types: readonly ScalarType[], ...others: Operand<T>[]): Value<T> {
    this.expect(op, types);
    const args: Value[] = [this];
    for (let i = 0; i < others.length; i++) args.push(this.like(others[i]));
    return emit(op, this.type, args);
  }

  private expect(op: Operation, types: readonly ScalarType[]): void {
    if (!types.includes(this.type)) throw new TypeError(`The kernel language has no ${op} of ${this.type}.`);
  }
}

function compare(op: Operation, a: Value, b: Value): Bool {
  return emit(op, 'bool', a.type === 'bool' ? [a.to('int32'), b.to('int32')] : [a, b]);
}

const REPRESENT: Record<ScalarType, (number: number) => number> = {
  float32: Math.fround,
  int32: (number) => number | 0,
  uint32: (number) => number >>> 0,
  bool: (number) => Number(number !== 0),
};

export function constant<T extends ScalarType>(type: T, number: number): Value<T> {
  return new Value('constant', type, [], REPRESENT[type](number), false);
}

/** A float32 constant. */
export const float = (number: number): Float => constant('float32', number);
/** An int32 constant. */
export const int = (number: number): Int => constant('int32', number);
/** A uint32 constant. */
export const uint = (number: number): Uint => constant('uint32', number);
/** A bool constant. */
export const bool = (truth: boolean): Bool => constant('bool', Number(truth));

/** Adds an operation to the open block. Backends make their intrinsics with it. */
export function emit<T extends ScalarType>(
  op: Operation | Intrinsic,
  type: T,
  args: readonly Value[],
  immediate?: Immediate,
  vector?: boolean,
): Value<T> {
  let hasVector = false;
  for (let i = 0; i < args.length; i++) {
    checkInScope(args[i]);
    hasVector ||= args[i].vector;
  }
  const simpler = simplify(op, type, args);
  if (simpler !== undefined)
    return typeof simpler === 'number' ? constant(type, simpler) : (simpler as Value<T>);
  const value = new Value(op, type, args, immediate, vector ?? hasVector, openBlock());
  append({ kind: 'value', value });
  return value;
}

export function checkInScope(value: Value): void {
  if (!(value instanceof Value))
    throw new TypeError(`Expected a value of the kernel language, but found ${typeof value}.`);
  if (value.block?.open === false) {
    throw new Error('A value is used outside of the loop or branch that made it. Carry it out in a local.');
  }
}

/** `condition ? a : b`. Both are computed. Two plain numbers give a float. */
export function select<T extends ScalarType = 'float32'>(
  condition: Bool,
  a: Operand<T>,
  b: Operand<T>,
): Value<T> {
  const model = typeof a !== 'number' ? a : typeof b !== 'number' ? b : (float(0) as Value as Value<T>);
  return emit('select', model.type, [bool(true).like(condition), model.like(a), model.like(b)]);
}
