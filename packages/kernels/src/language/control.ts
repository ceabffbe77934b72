// Mutable locals, loops and branches.
import type { Register, ScalarType } from './ir';
import { append, openBlock, traceBlock } from './trace';
import { type Bool, bool, checkInScope, emit, type Int, int, type Operand, Value } from './value';

/** A value that can change, and that can leave the loop or branch in which it was set. */
export class Local<T extends ScalarType = ScalarType> implements Register<T> {
  readonly type: T;
  readonly vector: boolean;
  private readonly block = openBlock();

  constructor(initial: Value<T>, vector: boolean = initial.vector) {
    this.type = initial.type;
    this.vector = vector;
    this.set(initial);
  }

  get(): Value<T> {
    this.checkInScope();
    return emit('read', this.type, [], this, this.vector);
  }

  set(value: Value<T>): void {
    this.checkInScope();
    checkInScope(value);
    if (value.type !== this.type) throw new TypeError(`Expected ${this.type}, but found ${value.type}.`);
    if (value.vector && !this.vector) throw new TypeError('A scalar local cannot hold a vector.');
    append({ kind: 'assign', register: this, value });
  }

  update(next: (value: Value<T>) => Value<T>): void {
    this.set(next(this.get()));
  }

  private checkInScope(): void {
    if (!this.block.open) throw new Error('A local is used outside of the loop or branch that made it.');
  }
}

/** A value that can be assigned again, as in a loop. */
export function local<T extends ScalarType>(initial: Value<T>): Local<T> {
  return new Local(initial);
}

/** A count, or the range [from, to). `step` is a positive whole number. */
export type Range = Operand<'int32'> | { from?: Operand<'int32'>; to: Operand<'int32'>; step?: number };

/** Runs `body` for each number in a range. Its bounds may differ from one output element to the next. */
export function loop(range: Range, body: (counter: Int) => void): void {
  const {
    from = 0,
    to,
    step = 1,
  } = typeof range === 'number' || range instanceof Value ? { to: range } : range;
  if (!Number.isInteger(step) || step < 1)
    throw new RangeError(`A loop's step must be a whole number above 0, but is ${step}.`);
  const [start, end] = [int(0).like(from), int(0).like(to)];
  let counter = start;
  const block = traceBlock(() => {
    counter = new Value('counter', 'int32', [], undefined, false, openBlock());
    body(counter);
  });
  append({ kind: 'loop', counter, start, end, step, body: block });
}

/** A loop that carries one value. */
export function fold<T extends ScalarType>(
  range: Range,
  initial: Value<T>,
  next: (value: Value<T>, counter: Int) => Value<T>,
): Value<T> {
  const carried = local(initial);
  loop(range, (counter) => carried.set(next(carried.get(), counter)));
  return carried.get();
}

/** A branch. Unlike `select`, it skips the work, and the loads, of the side that is not taken. */
export function when(condition: Bool, body: () => void, otherwise?: () => void): void {
  checkInScope(bool(true).like(condition));
  append({ kind: 'when', condition, body: traceBlock(body), otherwise: otherwise && traceBlock(otherwise) });
}

/** `condition ? compute() : fallback`: for loads that may be out of range, and for rare, costly paths. */
export function guarded<T extends ScalarType>(
  condition: Bool,
  compute: () => Value<T>,
  fallback: Value<T>,
): Value<T> {
  const result = new Local(fallback, fallback.vector || condition.vector);
  when(condition, () => result.set(compute()));
  return result.get();
}

/** Whether `0 <= index < size`. */
export function inRange(index: Int, size: Operand<'int32'>): Bool {
  return index.bitsAs('uint32').lt(index.like(size).bitsAs('uint32'));
}
