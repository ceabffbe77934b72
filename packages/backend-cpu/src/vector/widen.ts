// Rewrites the statements of a portable kernel so that they compute a vector of neighbouring elements.
import {
  type Bool,
  emit,
  type Int,
  int,
  Local,
  type Loop,
  loop,
  type Register,
  select,
  type Statement,
  type Value,
  when,
} from '@isotensor/kernels';
import { anyLane, elementAt, gather, lane, laneNumbers, load, loadVector, splat } from './instructions';
import { acrossLanes } from './lanes';

export interface Bindings {
  readonly lanes: number;
  readonly varying: ReadonlySet<Value | Register>;
  readonly arguments: readonly Value[];
  /** The address of each buffer. */
  readonly buffers: readonly Int[];
  /** The coordinates of the row. */
  readonly row: readonly Int[];
}

/** The lanes that are in play. */
export interface Lanes {
  /** The last coordinate of the first lane. */
  readonly column: Int;
  readonly active: Bool;
  /** Whether a branch or a loop has switched off lanes whose registers must survive it. */
  readonly divergent: boolean;
}

export class Widener {
  private readonly values = new Map<Value, Value>();
  /** The values that are the column plus a scalar. Such an index makes a plain vector load. */
  private readonly shifts = new Map<Value, Int>();
  private readonly locals = new Map<Register, Local>();

  constructor(private readonly bindings: Bindings) {}

  /** The rewritten form of a value. */
  of<V extends Value>(value: V): V {
    return (this.values.get(value) ?? value) as V;
  }

  /** Without `lanes`, the statements must be the same for a whole row. */
  rewrite(statements: readonly Statement[], lanes?: Lanes): void {
    const known = this.locals.size;
    for (const statement of statements) {
      if (statement.kind === 'value') this.values.set(statement.value, this.compute(statement.value, lanes));
      else if (statement.kind === 'assign') this.assign(statement.register, this.of(statement.value), lanes);
      else if (statement.kind === 'loop') this.loop(statement, lanes);
      else
        this.branch(
          this.of(statement.condition),
          statement.body.statements,
          statement.otherwise?.statements ?? [],
          lanes,
        );
    }
    // Each copy of unrolled statements declares locals of its own.
    if (lanes) for (const register of [...this.locals.keys()].slice(known)) this.locals.delete(register);
  }

  private compute(value: Value, lanes?: Lanes): Value {
    const { op, type, args, immediate } = value;
    const index = immediate as number;
    if (op === 'argument') return this.bindings.arguments[index];
    if (op === 'read') return (this.locals.get(immediate as Register) as Local).get();
    if (op === 'load') return this.load(value, lanes);
    if (op === 'coordinate') {
      if (!lanes || index < this.bindings.row.length) return this.bindings.row[index];
      this.shifts.set(value, int(0));
      return laneNumbers().add(lanes.column);
    }
    if (op === 'add' || op === 'sub') this.followShift(value);
    return emit(
      op,
      type,
      args.map((arg) => this.of(arg)),
      immediate,
    );
  }

  private followShift(value: Value): void {
    const [a, b] = value.args as Int[];
    const [ramp, other] = value.op === 'add' && this.shifts.has(b) ? [b, this.of(a)] : [a, this.of(b)];
    const shift = this.shifts.get(ramp);
    if (shift && !other.vector)
      this.shifts.set(value, value.op === 'add' ? shift.add(other) : shift.sub(other));
  }

  private load({ type, args, immediate }: Value, lanes?: Lanes): Value {
    const stored = type === 'bool' ? 'int32' : type;
    const base = this.bindings.buffers[immediate as number];
    const [index, shift] = [this.of(args[0] as Int), this.shifts.get(args[0])];
    if (!lanes || !index.vector) return load(stored, elementAt(base, index)).to(type);
    if (shift) return loadVector(stored, elementAt(elementAt(base, shift), lanes.column)).to(type);
    return gather(stored, elementAt(base, select(lanes.active, index, 0))).to(type);
  }

  private assign(register: Register, value: Value, lanes?: Lanes): void {
    const target = this.locals.get(register);
    if (!target) this.locals.set(register, new Local(value, this.bindings.varying.has(register)));
    else target.set(lanes?.divergent ? select(lanes.active, value, target.get()) : value);
  }

  private branch(
    condition: Bool,
    body: readonly Statement[],
    otherwise: readonly Statement[],
    lanes?: Lanes,
  ): void {
    if (lanes && condition.vector) {
      this.whereAny(condition, body, lanes);
      if (otherwise.length > 0) this.whereAny(condition.not(), otherwise, lanes);
    } else {
      when(
        condition,
        () => this.rewrite(body, lanes),
        () => this.rewrite(otherwise, lanes),
      );
    }
  }

  /** Code runs only while some lane needs it. Its scalar loads are then in range, and its vector loads nearly. */
  private whereAny(condition: Bool, body: readonly Statement[], { column, active }: Lanes): void {
    const narrowed = active.and(condition);
    when(anyLane(narrowed), () => this.rewrite(body, { column, active: narrowed, divergent: true }));
  }

  private loop({ counter, step, body, ...bounds }: Loop, lanes?: Lanes): void {
    const [start, end] = [this.of(bounds.start), this.of(bounds.end)];
    if (!lanes || !(start.vector || end.vector)) {
      loop({ from: start, to: end, step }, (position) => {
        this.values.set(counter, position);
        this.rewrite(body.statements, lanes);
      });
      return;
    }
    const lengths = splat(select(lanes.active.and(start.lt(end)), end.sub(start), 0));
    const longest = lane(
      acrossLanes(this.bindings.lanes, lengths, (a, b) => a.max(b)),
      0,
    );
    loop({ to: longest, step }, (distance) => {
      this.values.set(counter, start.add(distance));
      this.rewrite(body.statements, { column: lanes.column, active: distance.lt(lengths), divergent: true });
    });
  }
}
