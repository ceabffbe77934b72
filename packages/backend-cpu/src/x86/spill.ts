// Moves registers to the stack until, at every moment, the rest fit. Those of inner loops are the last to go.
import type { Analysis, Lifetime, Occurrence } from './lifetimes';
import { Address, FRAME, RSP } from './machine';

/** How many times a loop is guessed to run. */
const LOOP_WEIGHT = 8;
/** A store's price in loads. The next use waits for it, and for a sum in a loop that is the next turn. */
const STORE_COST = 8;
/** Nothing has to finish before a constant or an argument is loaded again. */
const RELOAD_COST = 1 / 4;

/** For each instruction: how many loops are around it, or -1 for a hole, and how many holes come before it. */
interface Layout {
  readonly depths: Int32Array;
  readonly holes: Int32Array;
}

function layoutOf({ instructions, loops }: Analysis): Layout {
  const depths = new Int32Array(instructions.length + 1);
  const holes = new Int32Array(instructions.length);
  for (let i = 0; i < loops.length; i++) {
    depths[loops[i].start >> 1]++;
    depths[(loops[i].end >> 1) + 1]--;
  }
  for (let i = 0, depth = 0, count = 0; i < instructions.length; i++) {
    depth += depths[i];
    depths[i] = instructions[i] ? depth : -1;
    holes[i] = instructions[i] ? count : count++;
  }
  return { depths, holes };
}

/** Whether a spilled register still needs a real one there. */
const needsRegister = ({ canFold, from }: Occurrence, { regs }: Lifetime): boolean =>
  !canFold && !(from & 1 && regs[0].home);

/** What a spill costs for each moment that it frees. An operand that can stay in memory costs little. */
function costOf({ occurrences, regs }: Lifetime, moments: number, depths: Int32Array): number {
  const { home } = regs[0];
  let sum = 0;
  for (let i = 0; i < occurrences.length; i++) {
    const { from, canFold } = occurrences[i];
    sum += LOOP_WEIGHT ** depths[from >> 1] * (from & 1 ? (home ? 0 : STORE_COST) : canFold ? 0.5 : 1);
  }
  return (home ? RELOAD_COST * sum : sum) / Math.sqrt(moments);
}

/** Those that outlive their next instruction, the cheapest first. */
function candidatesAmong(lifetimes: readonly Lifetime[], { depths, holes }: Layout): Lifetime[] {
  const priced: { lifetime: Lifetime; cost: number }[] = [];
  for (let i = 0; i < lifetimes.length; i++) {
    const lifetime = lifetimes[i];
    const { start, end } = lifetime;
    const moments = end - start + 1 - 2 * (holes[end >> 1] - holes[start >> 1]);
    if (moments > 2) priced.push({ lifetime, cost: costOf(lifetime, moments, depths) });
  }
  return priced
    .sort((a, b) => a.cost - b.cost || a.lifetime.start - b.lifetime.start)
    .map(({ lifetime }) => lifetime);
}

function isNeededAt(lifetime: Lifetime, moment: number): boolean {
  const { occurrences } = lifetime;
  for (let i = 0; i < occurrences.length; i++) {
    const each = occurrences[i];
    if (each.from <= moment && moment <= each.to && needsRegister(each, lifetime)) return true;
  }
  return false;
}

/** Notes that `count` more registers are needed for a stretch, in a table of how that changes at each moment. */
function press(changes: Int32Array, from: number, to: number, count: number): void {
  changes[from] += count;
  changes[to + 1] -= count;
}

function relieve(changes: Int32Array, victim: Lifetime): void {
  const { occurrences } = victim;
  press(changes, victim.start, victim.end, -1);
  for (let i = 0; i < occurrences.length; i++)
    if (needsRegister(occurrences[i], victim)) press(changes, occurrences[i].from, occurrences[i].to, 1);
}

/** Takes the first of the candidates whose spill frees a register at this moment. */
function takeVictim(candidates: Lifetime[], moment: number): Lifetime {
  for (let i = 0; ; i++) {
    const each = candidates[i];
    if (each.start <= moment && moment <= each.end && !isNeededAt(each, moment))
      return candidates.splice(i, 1)[0];
  }
}

/** Calls `free` at one depth until all fit there. It gives the greatest other depth at which they did not, or -1. */
function sweep(
  changes: Int32Array,
  depths: Int32Array,
  depth: number,
  available: number,
  free: (moment: number) => void,
): number {
  let next = -1;
  for (let moment = 0, alive = 0, moments = changes.length; moment < moments; moment++) {
    alive += changes[moment];
    if (alive <= available) continue;
    const here = depths[moment >> 1];
    if (here === depth) for (; alive > available; alive--) free(moment);
    else if (here > next) next = here;
  }
  return next;
}

function chooseVictims(lifetimes: readonly Lifetime[], available: number, layout: Layout): Lifetime[] {
  const changes = new Int32Array(2 * layout.depths.length);
  for (let i = 0; i < lifetimes.length; i++) press(changes, lifetimes[i].start, lifetimes[i].end, 1);
  const victims: Lifetime[] = [];
  let candidates: Lifetime[] | undefined;
  const free = (moment: number): void => {
    const victim = takeVictim((candidates ??= candidatesAmong(lifetimes, layout)), moment);
    victims.push(victim);
    relieve(changes, victim);
  };
  // The first sweep only finds where to begin.
  for (let depth = changes.length; depth >= 0;) depth = sweep(changes, layout.depths, depth, available, free);
  return victims;
}

/** Gives the lifetimes that must go their slots, and returns the size of the frame. */
export function spill(
  analysis: Analysis,
  available: { readonly scalars: number; readonly vectors: number },
  lanes: number,
): number {
  const { lifetimes } = analysis;
  const layout = layoutOf(analysis);
  const vectors: Lifetime[] = [];
  const scalars: Lifetime[] = [];
  for (let i = 0; i < lifetimes.length; i++)
    (lifetimes[i].regs[0].kind === 'vector' ? vectors : scalars).push(lifetimes[i]);
  let frameBytes = FRAME.bytes;
  const place = (victims: readonly Lifetime[], bytes: number): void =>
    victims.forEach((victim) => {
      const { home } = victim.regs[0];
      victim.slot = home ?? new Address(RSP, frameBytes);
      if (!home) frameBytes += bytes;
    });
  // Vectors come first, and so stay aligned.
  place(chooseVictims(vectors, available.vectors, layout), 4 * lanes);
  place(chooseVictims(scalars, available.scalars, layout), 8);
  return frameBytes;
}
