import type { Kernel, Window } from '../machine/kernel';
import * as at from '../machine/layout';
import { routines } from '../machine/runtime';
import { type Entry, PtxError, type PtxModule } from '../ptx/syntax';
import { BLOCK, branch, branchIf, branchOut, call, type Code, END, f32, get, i32, i64 } from '../wasm/code';
import { leave, loop, set, when } from '../wasm/code';
import { compileModule, type Procedure } from '../wasm/module';
import { holders } from './instructions/memory';
import { fixed, fixedHolders } from './operands';
import { assignLocals, liveRegisters } from './registers';
import { type Action, isUnconditional, Steps } from './steps';
import { alignUp, type PlacedVariable, type Register, Symbols } from './symbols';

const MAX_STATIC_SHARED_BYTES = 48 * 1024;
const SAVED_REGISTER_BYTES = 8;

const garbage = { i32: i32.of(at.GARBAGE), i64: i64.of(at.GARBAGE), f32: f32.withBits(at.GARBAGE) };
const stateOf = (thread: Code): Code => i32.shl(thread, i32.of(2));
const setState = (state: number): Code => i32.store(stateOf(get(fixed.thread)), i32.of(state), at.STATES);

/** Lays one space's variables end to end. Those of dynamic size all start at the end. */
function layOut(variables: readonly PlacedVariable[], space: string): { windows: Window[]; bytes: number } {
  const inSpace = variables.filter((variable) => variable.space === space);
  let end = 0;
  const windows = inSpace
    .sort((a, b) => Number(a.bytes === undefined) - Number(b.bytes === undefined))
    .map((variable) => {
      const offset = alignUp(end, Math.max(variable.alignment, 4));
      end = offset + (variable.bytes ?? 0);
      return { ...variable, offset };
    });
  return { windows, bytes: end };
}

/**
 * The steps stand in order, each after the end of a block, so that a jump ahead leaves some blocks. A jump back,
 * like a thread that resumes, goes through the table at the top of the loop around them all.
 */
function threadBody(steps: Steps, live: readonly Set<Register>[], localBytes: number): Code {
  const count = steps.all.length;
  const act = (action: Action, from: number): Code => {
    if (!action.jump) return action.code;
    const to = steps.stepAt(action.jump);
    const [prepare, depth] =
      to > from ? [[], to - from - 1] : [set(fixed.step, i32.of(to)), count - from - 1];
    return [prepare, isUnconditional(action) ? branch(depth) : branchIf(action.code, depth)];
  };
  const slot = (index: number): number => localBytes + SAVED_REGISTER_BYTES * index;
  const suspend = (next: number): Code => {
    const kept = [...live[next]];
    return [
      kept.map((register, index) =>
        holders[register.holder].store(get(fixed.frame), get(register), slot(index)),
      ),
      setState(~next),
      leave(),
      END,
      kept.map((register, index) =>
        set(register, holders[register.holder].load(get(fixed.frame), slot(index))),
      ),
    ];
  };
  return [
    loop(
      steps.all.map(() => BLOCK),
      branchOut(get(fixed.step), count),
      END,
      [...live[0]].map((register) => set(register, garbage[register.holder])),
      steps.all.map(({ actions, wait }, index) => [
        actions.map((action) => act(action, index)),
        wait ? suspend(index + 1) : index < count - 1 ? END : [],
      ]),
    ),
    setState(at.EXITED),
  ];
}

/** `run(first, end)` runs each of these threads that is ready, until it waits or exits. */
function runThreads(): Procedure {
  const [thread, end] = [{ index: 0 }, { index: 1 }];
  const body = loop(
    when(
      i32.geS(i32.load(stateOf(get(thread)), at.STATES), i32.of(0)),
      i32.store(i32.of(at.STAMP), i32.or(i32.load(i32.of(at.CLOCK)), get(thread))),
      call(routines.length, get(thread)),
    ),
    set(thread, i32.add(get(thread), i32.of(1))),
    branchIf(i32.ltU(get(thread), get(end)), 0),
  );
  return { name: 'run', takes: ['i32', 'i32'], locals: [], body };
}

export function translateKernel(module: PtxModule, entry: Entry): Kernel {
  const symbols = new Symbols();
  for (const variables of [module.variables, entry.parameters]) {
    symbols.open();
    variables.forEach((variable) => symbols.declare(variable));
  }
  const steps = new Steps(entry.body, symbols, module.target);
  const live = liveRegisters(steps);
  const locals = [...fixedHolders, ...assignLocals(steps, live, fixedHolders.length + 1)];

  const shared = layOut([...symbols.used], 'shared');
  const local = layOut([...symbols.used], 'local');
  const localBytes = alignUp(local.bytes, 16);
  const mostKept = steps.all.reduce(
    (most, { wait }, index) => Math.max(most, wait ? live[index + 1].size : 0),
    0,
  );
  const frameBytes = localBytes + SAVED_REGISTER_BYTES * mostKept;
  const limits: [string, number, number][] = [
    ['parameters', symbols.parameterBytes, at.PARAMETER_BYTES],
    ['static shared memory', shared.bytes, MAX_STATIC_SHARED_BYTES],
    ['local memory', frameBytes, at.MAX_FRAME_BYTES],
  ];
  for (const [what, bytes, limit] of limits)
    if (bytes > limit)
      throw new PtxError(
        entry.line,
        `${entry.name} has ${bytes} bytes of ${what}, and the limit is ${limit}`,
      );

  const thread = get(fixed.thread);
  const body = [
    set(fixed.step, i32.load(stateOf(thread), at.STATES)),
    set(fixed.record, i32.add(i32.of(at.RECORDS), i32.mul(thread, i32.of(at.RECORD_BYTES)))),
    set(fixed.frame, i32.add(i32.of(at.FRAMES), i32.mul(thread, i32.of(frameBytes)))),
    threadBody(steps, live, localBytes),
  ];
  return {
    name: entry.name,
    tuning: entry.tuning,
    parameters: symbols.parameters.map(({ address, bytes }) => ({ offset: address, bytes: bytes ?? 0 })),
    parameterBytes: symbols.parameterBytes,
    windows: [...shared.windows, ...local.windows],
    sharedBytes: shared.bytes,
    localBytes,
    frameBytes,
    waits: steps.all.map(({ wait }) => wait),
    code: compileModule(routines, [{ name: 'thread', takes: ['i32'], locals, body }, runThreads()]),
  };
}
