// Moves registers to the stack until, at every moment, the rest fit. Those of inner loops are the last to go.
import { mapRegisters } from './coalesce';
import { foldableOperand, frequencies, type Lifetime, lifetimesOf, type Occurrence } from './lifetimes';
import { Address, FRAME, type Instruction, MOVE, Reg, roleOf, RSP, STORE } from './machine';

/** Whether a spilled register still needs a real one there. */
const needsRegister = ({ canFold, isWrite }: Occurrence, { home }: Reg): boolean =>
  !canFold && !(isWrite && home);

/** A store's price in loads. The next use waits for it, and for a sum in a loop that is the next turn. */
const STORE_COST = 8;
/** Nothing has to finish before a constant or an argument is loaded again. */
const RELOAD_COST = 1 / 4;

/** What a spill costs for each moment that it frees. An operand that can stay in memory costs little. */
function costOf({ start, end, occurrences, reg }: Lifetime, weights: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < occurrences.length; i++) {
    const { instruction, canFold, isWrite } = occurrences[i];
    sum += weights[instruction] * (isWrite ? (reg.home ? 0 : STORE_COST) : canFold ? 0.5 : 1);
  }
  return (reg.home ? RELOAD_COST * sum : sum) / Math.sqrt(end - start + 1);
}

function isNeededAt({ reg, occurrences }: Lifetime, moment: number): boolean {
  for (let i = 0; i < occurrences.length; i++) {
    const each = occurrences[i];
    if (each.from <= moment && moment <= each.to && needsRegister(each, reg)) return true;
  }
  return false;
}

/** How many of the registers are alive at each moment. */
function pressureOf(lifetimes: readonly Lifetime[], moments: number): Int32Array {
  const pressure = new Int32Array(moments + 1);
  for (let i = 0; i < lifetimes.length; i++) {
    pressure[lifetimes[i].start]++;
    pressure[lifetimes[i].end + 1]--;
  }
  for (let moment = 1; moment <= moments; moment++) pressure[moment] += pressure[moment - 1];
  return pressure;
}

function press(pressure: Int32Array, from: number, to: number, by: number): void {
  for (let moment = from; moment <= to; moment++) pressure[moment] += by;
}

/** The moments with too many registers, those of the innermost loops first. */
function crowdedMoments(pressure: Int32Array, available: number, weights: Float64Array): number[] {
  const byWeight = new Map<number, number[]>();
  for (let moment = 0; moment < pressure.length; moment++) {
    if (pressure[moment] <= available) continue;
    const weight = weights[moment >> 1];
    if (!byWeight.get(weight)?.push(moment)) byWeight.set(weight, [moment]);
  }
  return [...byWeight].sort((a, b) => b[0] - a[0]).flatMap((entry) => entry[1]);
}

function chooseVictims(lifetimes: readonly Lifetime[], available: number, weights: Float64Array): Lifetime[] {
  const pressure = pressureOf(lifetimes, 2 * weights.length);
  const crowded = crowdedMoments(pressure, available, weights);
  if (crowded.length === 0) return [];
  const candidates = lifetimes
    .filter(({ start, end }) => end - start > 1)
    .map((lifetime) => ({ lifetime, cost: costOf(lifetime, weights) }))
    .sort((a, b) => a.cost - b.cost)
    .map(({ lifetime }) => lifetime);
  const victims: Lifetime[] = [];
  for (let i = 0; i < crowded.length; i++) {
    const moment = crowded[i];
    for (let next = 0; pressure[moment] > available; next++) {
      const victim = candidates[next];
      if (victim.start > moment || victim.end < moment || isNeededAt(victim, moment)) continue;
      candidates.splice(next--, 1);
      victims.push(victim);
      press(pressure, victim.start, victim.end, -1);
      victim.occurrences.forEach(
        (each) => needsRegister(each, victim.reg) && press(pressure, each.from, each.to, 1),
      );
    }
  }
  return victims;
}

/** Each use of a spilled register loads it into a new one, or takes it from memory, and each write stores it. */
function rewrite(instruction: Instruction, slots: ReadonlyMap<Reg, Address>, into: Instruction[]): void {
  const { name, operands } = instruction;
  const writes = roleOf(name) !== 'use';
  const result = operands[0] as Reg;
  const resultSlot = writes ? slots.get(result) : undefined;
  if (resultSlot && result.home) return;
  const loaded = (reg: Reg): Reg => {
    const slot = slots.get(reg);
    if (!slot) return reg;
    const brief = new Reg(reg.kind);
    into.push({ name: MOVE[reg.kind], operands: [brief, slot] });
    return brief;
  };
  const foldable = foldableOperand(instruction);
  for (let k = writes ? 1 : 0; k < operands.length; k++) {
    operands[k] = (k === foldable && slots.get(operands[k] as Reg)) || mapRegisters(operands[k], loaded);
  }
  into.push(instruction);
  if (!resultSlot) return;
  operands[0] = new Reg(result.kind);
  into.push({ name: STORE[result.kind], operands: [resultSlot, operands[0]] });
}

export interface Spilled {
  readonly instructions: Instruction[];
  readonly lifetimes: readonly Lifetime[];
  readonly frameBytes: number;
}

/** It changes the operands of the instructions. */
export function spill(
  instructions: Instruction[],
  available: { readonly scalars: number; readonly vectors: number },
  lanes: number,
): Spilled {
  const lifetimes = lifetimesOf(instructions);
  const weights = frequencies(instructions);
  const slots = new Map<Reg, Address>();
  const touched = new Uint8Array(instructions.length);
  let frameBytes = FRAME.bytes;
  // Vectors come first, and so stay aligned.
  for (const isVector of [true, false]) {
    const ofKind = lifetimes.filter(({ reg }) => (reg.kind === 'vector') === isVector);
    for (const { reg, occurrences } of chooseVictims(
      ofKind,
      isVector ? available.vectors : available.scalars,
      weights,
    )) {
      slots.set(reg, reg.home ?? new Address(RSP, frameBytes));
      if (!reg.home) frameBytes += isVector ? 4 * lanes : 8;
      for (let i = 0; i < occurrences.length; i++) touched[occurrences[i].instruction] = 1;
    }
  }
  if (slots.size === 0) return { instructions, lifetimes, frameBytes };
  const rewritten: Instruction[] = [];
  for (let i = 0; i < instructions.length; i++) {
    if (touched[i]) rewrite(instructions[i], slots, rewritten);
    else rewritten.push(instructions[i]);
  }
  return { instructions: rewritten, lifetimes: lifetimesOf(rewritten), frameBytes };
}
