// A portable kernel on four neighbours at once. What they share is computed once, four neighbouring elements
// are one fetch, and where they take different branches both are run, under a mask.
import {
  type Block,
  type Bool,
  emit,
  type Int,
  type KernelSource,
  Local,
  loop,
  type Register,
  select,
  type Value,
  when,
} from '@isotensor/kernels';
import { gridOf } from './by-element';
import type { Lanes } from './lanes';
import { any, coordinatesOf, ramp, Texels, type TexelSource, traceTexels } from './source';

function replayInLanes(
  source: KernelSource,
  { varying }: Lanes,
  fetches: readonly Value[],
  at: Int[],
): Value {
  const values = new Map<Value, Value>();
  const locals = new Map<Register, { local: Local; mask: Bool | undefined }>();
  const now = <V extends Value>(value: V): V => (values.get(value) as V | undefined) ?? value;

  /** The first lane of a run, worked out in scalars so that the other three fall away. */
  function firstOf(index: Value): Value {
    if (!varying.has(index)) return now(index);
    return index.op === 'coordinate' ? at[source.rank - 1] : emit(index.op, 'int32', index.args.map(firstOf));
  }

  function repeat(value: Value): Value {
    const { op, type, args, immediate } = value;
    if (op === 'read') return (locals.get(immediate as Register)?.local as Local).get();
    if (op === 'coordinate') return varying.has(value) ? ramp(at[source.rank - 1]) : at[immediate as number];
    if (op !== 'load') return emit(op, type, args.map(now), immediate);
    const [buffer, index] = [new Texels(type, immediate as number), now(args[0]) as Int];
    if (fetches.includes(value)) return buffer.texel((firstOf(args[0]) as Int).shr(2));
    return index.vector ? buffer.gather(index) : buffer.element(index);
  }

  function assign(register: Register, value: Value, mask: Bool | undefined): void {
    const known = locals.get(register);
    if (!known) locals.set(register, { local: new Local(value, varying.has(register)), mask });
    else known.local.set(mask && mask !== known.mask ? select(mask, value, known.local.get()) : value);
  }

  function playMasked(block: Block, condition: Bool, outer: Bool | undefined): void {
    const mask = outer ? condition.and(outer) : condition;
    when(any(mask), () => play(block, mask));
  }

  function play({ statements }: Block, mask?: Bool): void {
    for (const statement of statements) {
      if (statement.kind === 'value') values.set(statement.value, repeat(statement.value));
      else if (statement.kind === 'assign') assign(statement.register, now(statement.value), mask);
      else if (statement.kind === 'loop') {
        const { start, end, step, counter, body } = statement;
        loop({ from: now(start), to: now(end), step }, (next) => {
          values.set(counter, next);
          play(body, mask);
        });
      } else {
        const { body, otherwise } = statement;
        const condition = now(statement.condition);
        if (condition.vector) {
          playMasked(body, condition, mask);
          if (otherwise) playMasked(otherwise, condition.not(), mask);
        } else when(condition, () => play(body, mask), otherwise && (() => play(otherwise, mask)));
      }
    }
  }

  play(source.body);
  return now(source.result);
}

/** The grid has one axis, or else rows of whole texels. `fetches` are the runs that start a texel. */
export function byTexel(source: KernelSource, lanes: Lanes, fetches: readonly Value[]): TexelSource {
  return {
    name: source.name,
    arguments: source.arguments,
    ...traceTexels((fragment) => {
      const at = coordinatesOf(fragment.shl(2), gridOf(source).slice(1));
      return [replayInLanes(source, lanes, fetches, at)];
    }),
  };
}
