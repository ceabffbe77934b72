import type { Block, Loop, Operation, Register, Statement, Value } from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import { isStore, liveValues } from '../vector/liveness';
import type { RoutineSource } from '../vector/routine-source';
import { applyRule, type Rule, SCALAR_RULES, VECTOR_RULES } from './arithmetic';
import { type Bytes, type FunctionCode, TYPE } from './binary';
import { encodeConstant, encodeSplat, INTRINSICS, LANES } from './intrinsics';
import { control, f32x4, get, i32, i32x4, set, setGlobal, tee } from './opcodes';

const PARAMETERS = 3;

/** Gives each value a local of its own, and leaves the registers to the engine's compiler. */
class Encoder {
  readonly locals: number[] = [];
  /** Makes the constant vectors, once, outside of every loop. */
  readonly prologue: Bytes[] = [];
  private readonly indices = new Map<Value | Register, number>();
  /** Code that follows a scalar's definition. A use further on may still add its splat there. */
  private readonly sequels = new Map<Value, Bytes[]>();
  /** The computed scalars that are not pinned yet, and how many loops were open when each was made. */
  private readonly movable = new Map<Value, number>();
  private loopDepth = 0;
  private readonly splats = new Map<Value | string, number>();

  constructor(
    private readonly live: ReadonlySet<Value>,
    private readonly fusedMulAdd: boolean,
  ) {}

  block({ statements }: Block): Bytes {
    return statements.map((statement) => this.statement(statement));
  }

  private statement(statement: Statement): Bytes {
    switch (statement.kind) {
      case 'value': {
        const { value } = statement;
        if (!this.live.has(value)) return [];
        if (!value.vector && value.args.length > 0) this.movable.set(value, this.loopDepth);
        return isStore(value)
          ? this.compute(value)
          : [this.compute(value), set(this.local(value)), this.sequel(value)];
      }
      case 'assign': {
        const { register, value } = statement;
        return [register.vector ? this.vector(value) : this.push(value), set(this.local(register))];
      }
      case 'when': {
        const { condition, body, otherwise } = statement;
        const alternative = otherwise ? [control.else, this.block(otherwise)] : [];
        return [this.push(condition), control.if, this.block(body), alternative, control.end];
      }
      case 'loop':
        return this.loop(statement);
    }
  }

  /** Tested at the bottom, so that an iteration takes one branch. */
  private loop({ counter, start, end, step, body }: Loop): Bytes {
    const isBelowEnd = [tee(this.local(counter)), this.push(end), i32.lt_s];
    this.loopDepth++;
    const advance = [this.push(counter), i32.const(step), i32.add, isBelowEnd, control.br_if, 0];
    const iteration = [this.sequel(counter), this.block(body), advance];
    this.loopDepth--;
    return [this.push(start), isBelowEnd, control.if, control.loop, iteration, control.end, control.end];
  }

  private compute(value: Value): Bytes {
    const { op, type, args, vector } = value;
    if (op === 'read') return get(this.local(value.immediate as Register));
    if (op === 'cpu.splat') return this.vector(args[0]);
    const pushed = args.map((arg) => this.push(arg));
    const intrinsic = INTRINSICS[op];
    if (intrinsic) return intrinsic(value, pushed);

    const from = args[args.length - 1].type;
    const key = op === 'convert' ? type : (op as Operation);
    const scalarRule =
      op === 'bitcast' && from !== 'float32' && type !== 'float32' ? [] : SCALAR_RULES[from][key];
    if (scalarRule === undefined) throw new Error(`WebAssembly has no encoding for ${op} of ${from}.`);
    if (!vector) return applyRule(scalarRule, pushed);

    const isShift = op === 'shl' || op === 'shr';
    const rule = op === 'mulAdd' && this.fusedMulAdd ? f32x4.relaxed_madd : VECTOR_RULES[from][key];
    if (rule === undefined || (isShift && args[1].vector)) return this.laneByLane(scalarRule, args);
    return applyRule(rule, isShift ? pushed : args.map((arg) => this.vector(arg)));
  }

  /** Only integer operations come here. */
  private laneByLane(rule: Rule, args: readonly Value[]): Bytes {
    return upTo(LANES).map((i) => [
      applyRule(
        rule,
        args.map((arg) => (arg.vector ? [this.push(arg), i32x4.extract_lane, i] : this.push(arg))),
      ),
      i === 0 ? i32x4.splat : [i32x4.replace_lane, i],
    ]);
  }

  /**
   * V8 moves a computation down to its use, even into a loop, and there repeats a division for every step.
   * Writing the value to a global pins it where it was written.
   */
  private pinIfOutsideLoop(value: Value): void {
    if ((this.movable.get(value) ?? Infinity) >= this.loopDepth) return;
    this.movable.delete(value);
    this.sequel(value).push(
      get(this.local(value)),
      value.type === 'float32' ? i32.reinterpret_f32 : [],
      setGlobal,
    );
  }

  private push(value: Value): Bytes {
    this.pinIfOutsideLoop(value);
    return value.op === 'constant' ? encodeConstant(value) : get(this.local(value));
  }

  /** A scalar is spread over the lanes where it is made, which is often outside of the loop that uses it. */
  private vector(value: Value): Bytes {
    if (value.vector) return this.push(value);
    const isConstant = value.op === 'constant';
    const key = isConstant
      ? `${value.type} ${Object.is(value.immediate, -0) ? '-0' : value.immediate}`
      : value;
    let index = this.splats.get(key);
    if (index === undefined) {
      this.splats.set(key, (index = this.declare(TYPE.v128)));
      (isConstant ? this.prologue : this.sequel(value)).push(
        encodeSplat(value, this.push(value)),
        set(index),
      );
    }
    return get(index);
  }

  private sequel(value: Value): Bytes[] {
    const sequel = this.sequels.get(value) ?? [];
    this.sequels.set(value, sequel);
    return sequel;
  }

  private local(item: Value | Register): number {
    const index =
      this.indices.get(item) ??
      this.declare(item.vector ? TYPE.v128 : item.type === 'float32' ? TYPE.f32 : TYPE.i32);
    this.indices.set(item, index);
    return index;
  }

  private declare(type: number): number {
    return PARAMETERS + this.locals.push(type) - 1;
  }
}

export function encodeRoutine({ name, body }: RoutineSource, fusedMulAdd: boolean): FunctionCode {
  const encoder = new Encoder(liveValues(body), fusedMulAdd);
  const code = encoder.block(body);
  return { name, locals: encoder.locals, body: [encoder.prologue, code] };
}
