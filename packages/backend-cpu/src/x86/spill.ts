// Moves registers to the stack until, at every moment, the rest fit. Those of inner loops are the last to go.
import { mapRegisters } from './coalesce';
import { foldableOperand, frequencies, type Lifetime, lifetimesOf } from './lifetimes';
import { Address, FRAME, type Instruction, MOVE, Reg, roleOf, RSP, STORE } from './machine';

function chooseVictims(lifetimes: readonly Lifetime[], available: number, weights: Float64Array): Lifetime[] {
  const pressure = new Int32Array(2 * weights.length);
  const press = (from: number, to: number, by: number): void => {
    for (let moment = from; moment <= to; moment++) pressure[moment] += by;
  };
  for (const { start, end } of lifetimes) press(start, end, 1);
  const crowded = [...pressure.keys()].filter((moment) => pressure[moment] > available);
  if (crowded.length === 0) return [];

  // What a spill costs for each moment that it frees. An operand that can stay in memory costs little.
  const costOf = ({ start, end, occurrences, reg }: Lifetime): number =>
    occurrences.reduce(
      (sum, { instruction, canFold, isWrite }) =>
        sum + weights[instruction] * (isWrite && reg.home ? 0 : canFold ? 0.5 : 1),
      0,
    ) / Math.sqrt(end - start + 1);
  const candidates = lifetimes
    .filter(({ start, end }) => end - start > 1)
    .map((lifetime) => ({ lifetime, cost: costOf(lifetime) }))
    .sort((a, b) => a.cost - b.cost)
    .map(({ lifetime }) => lifetime);

  const victims: Lifetime[] = [];
  for (const moment of crowded.sort((a, b) => weights[b >> 1] - weights[a >> 1] || a - b)) {
    const needs = ({ reg, occurrences }: Lifetime): Lifetime['occurrences'] =>
      occurrences.filter(({ canFold, isWrite }) => !canFold && !(isWrite && reg.home));
    const relieves = (lifetime: Lifetime): boolean =>
      lifetime.start <= moment &&
      moment <= lifetime.end &&
      !needs(lifetime).some(({ from, to }) => from <= moment && moment <= to);
    while (pressure[moment] > available) {
      const [victim] = candidates.splice(candidates.findIndex(relieves), 1);
      victims.push(victim);
      press(victim.start, victim.end, -1);
      for (const { from, to } of needs(victim)) press(from, to, 1);
    }
  }
  return victims;
}

/** Each use of a spilled register loads it into a new one, or takes it from memory, and each write stores it. */
function rewrite(instruction: Instruction, slots: ReadonlyMap<Reg, Address>): Instruction[] {
  const [writes, foldable] = [roleOf(instruction.name) !== 'use', foldableOperand(instruction)];
  const [before, after]: Instruction[][] = [[], []];
  const result = instruction.operands[0] as Reg;
  if (writes && result.home && slots.has(result)) return [];
  const operands = instruction.operands.map((operand, k) => {
    if (k === foldable && slots.has(operand as Reg)) return slots.get(operand as Reg) as Address;
    return mapRegisters(operand, (reg) => {
      const slot = slots.get(reg);
      if (!slot) return reg;
      const brief = new Reg(reg.kind);
      if (k === 0 && writes) after.push({ name: STORE[reg.kind], operands: [slot, brief] });
      else before.push({ name: MOVE[reg.kind], operands: [brief, slot] });
      return brief;
    });
  });
  return [...before, { name: instruction.name, operands }, ...after];
}

export function spill(
  instructions: Instruction[],
  available: { readonly scalars: number; readonly vectors: number },
  lanes: number,
): { instructions: Instruction[]; frameBytes: number } {
  const [lifetimes, weights] = [[...lifetimesOf(instructions).values()], frequencies(instructions)];
  const slots = new Map<Reg, Address>();
  let frameBytes = FRAME.bytes;
  // Vectors come first, and so stay aligned.
  for (const isVector of [true, false]) {
    const ofKind = lifetimes.filter(({ reg }) => (reg.kind === 'vector') === isVector);
    for (const { reg } of chooseVictims(ofKind, isVector ? available.vectors : available.scalars, weights)) {
      slots.set(reg, reg.home ?? new Address(RSP, frameBytes));
      if (!reg.home) frameBytes += isVector ? 4 * lanes : 8;
    }
  }
  return { instructions: instructions.flatMap((each) => rewrite(each, slots)), frameBytes };
}
