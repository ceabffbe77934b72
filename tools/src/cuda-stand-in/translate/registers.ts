import { isUnconditional, type Steps } from './steps';
import type { Holder, Register } from './symbols';

/** For each step, the registers whose values at its top may yet be read. */
export function liveRegisters(steps: Steps): Set<Register>[] {
  const live = steps.all.map(() => new Set<Register>());
  for (let stale = true; stale;) {
    stale = false;
    const loopTops = new Set<number>();
    for (let index = live.length - 2; index >= 0; index--) {
      let now = new Set(live[index + 1]);
      const { actions } = steps.all[index];
      for (let at = actions.length - 1; at >= 0; at--) {
        const action = actions[at];
        if (action.jump) {
          const target = steps.stepAt(action.jump);
          if (target <= index) loopTops.add(target);
          if (isUnconditional(action)) now = new Set();
          for (const register of live[target]) now.add(register);
        }
        for (const register of action.writes) now.delete(register);
        for (const register of action.reads) now.add(register);
      }
      if (now.size > live[index].size && loopTops.has(index)) stale = true;
      live[index] = now;
    }
  }
  return live;
}

/**
 * Gives each register the index of a local, from `first` on, and returns the locals' types. Registers that are
 * never alive together share one, since a function pays for all its locals at every call and every branch.
 */
export function assignLocals(steps: Steps, live: readonly Set<Register>[], first: number): Holder[] {
  // In the order of first mention.
  const spans = new Map<Register, { start: number; end: number }>();
  let time = 0;
  const mention = (register: Register): void => {
    const span = spans.get(register);
    if (span) span.end = time;
    else spans.set(register, { start: time, end: time });
  };
  steps.all.forEach(({ actions }, index) => {
    live[index].forEach(mention);
    for (const { reads, writes, jump } of actions) {
      reads.forEach(mention);
      writes.forEach(mention);
      if (jump) live[steps.stepAt(jump)].forEach(mention);
      time++;
    }
  });

  const holders: Holder[] = [];
  const free: Record<Holder, number[]> = { i32: [], i64: [], f32: [] };
  const ending: Register[][] = [];
  let swept = 0;
  for (const [register, { start, end }] of spans) {
    for (; swept < start; swept++) ending[swept]?.forEach(({ holder, index }) => free[holder].push(index));
    register.index = free[register.holder].pop() ?? first + holders.push(register.holder) - 1;
    (ending[end] ??= []).push(register);
  }
  return holders;
}
