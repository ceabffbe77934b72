// When each register is alive. Instruction `i` reads at the moment `2i`, and writes at `2i + 1`.
import { Address, type Instruction, Label, type Name, Reg, roleOf } from './machine';
import { type Mnemonic, type Opcode, OPCODES } from './opcodes';

export interface Occurrence {
  /** The moments at which it needs a register. It is a write if the first is odd. */
  readonly from: number;
  readonly to: number;
  /** Whether the instruction could take it from memory. */
  readonly canFold: boolean;
}

export interface Lifetime {
  /** The registers that hold its value, and so can be one. The first says what kind that is, and has its home. */
  readonly regs: Reg[];
  start: number;
  end: number;
  writes: number;
  occurrences: Occurrence[];
  /** Where it is kept, if it has been spilled. */
  slot: Address | undefined;
}

/** The moments of a label, and of a jump back to it. */
export interface Loop {
  readonly start: number;
  readonly end: number;
}

/** What the passes know of a routine. They keep the instructions' places, and so the moments. */
export interface Analysis {
  /** A copy that has been removed leaves a hole. */
  readonly instructions: (Instruction | undefined)[];
  /** An inner one comes before those around it. */
  readonly loops: readonly Loop[];
  lifetimes: Lifetime[];
}

function memorySource({ slots, role }: Opcode): number {
  const slot = slots.indexOf('m');
  // VEX has no shift of memory by a constant.
  if (slot < 0 || slots === 'vmb' || (slot === 0 && role !== 'use')) return -1;
  return role === 'tied' ? slot + 1 : slot;
}

const memorySources = new Map<Name, number>();

/** The operand that may be in memory, if that is a source. */
export function foldableOperand({ name, operands }: Instruction): number {
  if (name === 'fma') return (operands[3] as Reg).home ? 3 : 2;
  let source = memorySources.get(name);
  if (source === undefined) memorySources.set(name, (source = memorySource(OPCODES[name as Mnemonic])));
  return source;
}

/** A tied instruction's old value is copied to the result first, which must not overwrite the other operands. */
export const neededUntil = (role: Opcode['role'], operand: number, reading: number): number =>
  role === 'tied' && operand > 1 ? reading + 1 : reading;

function note(lifetimes: Lifetime[], reg: Reg, from: number, to: number, canFold: boolean): void {
  if (reg.isFixed) return;
  const occurrence = { from, to, canFold };
  const { lifetime } = reg;
  if (lifetime) {
    if (to > lifetime.end) lifetime.end = to;
    lifetime.writes += from & 1;
    lifetime.occurrences.push(occurrence);
  } else {
    reg.lifetime = {
      regs: [reg],
      start: from,
      end: to,
      writes: 1,
      occurrences: [occurrence],
      slot: undefined,
    };
    lifetimes.push(reg.lifetime);
  }
}

function noteOperands(lifetimes: Lifetime[], instruction: Instruction, reading: number): void {
  const { operands } = instruction;
  const role = roleOf(instruction.name);
  const foldable = foldableOperand(instruction);
  for (let k = role === 'use' ? 0 : 1; k < operands.length; k++) {
    const operand = operands[k];
    const to = neededUntil(role, k, reading);
    if (operand instanceof Reg) note(lifetimes, operand, reading, to, k === foldable);
    else if (operand instanceof Address) {
      if (operand.base instanceof Reg) note(lifetimes, operand.base, reading, to, false);
      if (operand.index) note(lifetimes, operand.index, reading, to, false);
    }
  }
  if (role !== 'use') note(lifetimes, operands[0] as Reg, reading + 1, reading + 1, false);
}

/** A register that is made before a loop and used in it lives through all of it. */
export function extendOverLoops(lifetime: Lifetime, loops: readonly Loop[]): void {
  const { start } = lifetime;
  // A loop's label lies between two instructions, so none begins within so short a life.
  if (lifetime.end - start < 2) return;
  for (let i = 0; i < loops.length; i++) {
    const loop = loops[i];
    if (start < loop.start && lifetime.end > loop.start && lifetime.end < loop.end) lifetime.end = loop.end;
  }
}

/** Every register must be written before it is read. */
export function analyze(instructions: Instruction[]): Analysis {
  const lifetimes: Lifetime[] = [];
  const loops: Loop[] = [];
  const seen = new Map<Label, number>();
  for (let i = 0; i < instructions.length; i++) {
    const instruction = instructions[i];
    const target = instruction.operands[0];
    if (!(target instanceof Label)) noteOperands(lifetimes, instruction, 2 * i);
    else if (instruction.name === 'label') seen.set(target, i);
    else if (seen.has(target)) loops.push({ start: 2 * (seen.get(target) as number), end: 2 * i + 1 });
  }
  for (let i = 0; i < lifetimes.length; i++) extendOverLoops(lifetimes[i], loops);
  return { instructions, loops, lifetimes };
}
