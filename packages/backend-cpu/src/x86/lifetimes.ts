// When each register is alive. Instruction `i` reads at the moment `2i`, and writes at `2i + 1`.
import { Address, type Instruction, Label, type Name, Reg, roleOf } from './machine';
import { type Mnemonic, type Opcode, OPCODES } from './opcodes';

/** How many times a loop is guessed to run. */
const LOOP_WEIGHT = 8;

export interface Occurrence {
  readonly instruction: number;
  /** The moments at which it needs a register. */
  readonly from: number;
  readonly to: number;
  readonly isWrite: boolean;
  /** Whether the instruction could take it from memory. */
  readonly canFold: boolean;
}

export interface Lifetime {
  readonly reg: Reg;
  readonly start: number;
  end: number;
  writes: number;
  readonly occurrences: Occurrence[];
  /** The list that it was made for. */
  readonly among: readonly Lifetime[];
}

function memorySource({ slots, role }: Opcode): number {
  const slot = slots.indexOf('m');
  // VEX has no shift of memory by a constant.
  if (slot < 0 || slots === 'vmb' || (slot === 0 && role !== 'use')) return -1;
  return role === 'tied' ? slot + 1 : slot;
}

const memorySources = new Map<Name, number>([['label', -1]]);

/** The operand that may be in memory, if that is a source. */
export function foldableOperand({ name, operands }: Instruction): number {
  if (name === 'fma') return (operands[3] as Reg).home ? 3 : 2;
  let source = memorySources.get(name);
  if (source === undefined) memorySources.set(name, (source = memorySource(OPCODES[name as Mnemonic])));
  return source;
}

interface Loop {
  readonly start: number;
  readonly end: number;
}

/** The loops, which are the jumps backwards. An inner one comes before those around it. */
function findLoops(instructions: readonly Instruction[]): Loop[] {
  const seen = new Map<Label, number>();
  const loops: Loop[] = [];
  for (let i = 0; i < instructions.length; i++) {
    const target = instructions[i].operands[0];
    if (!(target instanceof Label)) continue;
    if (instructions[i].name === 'label') seen.set(target, i);
    else if (seen.has(target)) loops.push({ start: 2 * (seen.get(target) as number), end: 2 * i + 1 });
  }
  return loops;
}

/** About how often each instruction runs. */
export function frequencies(instructions: readonly Instruction[]): Float64Array {
  const weights = new Float64Array(instructions.length).fill(1);
  for (const { start, end } of findLoops(instructions)) {
    for (let i = start >> 1; i <= end >> 1; i++) weights[i] *= LOOP_WEIGHT;
  }
  return weights;
}

function note(among: Lifetime[], reg: Reg, from: number, to: number, canFold: boolean): void {
  if (reg.isFixed) return;
  const occurrence = { instruction: from >> 1, from, to, isWrite: (from & 1) === 1, canFold };
  const { lifetime } = reg;
  if (lifetime?.among === among) {
    if (to > lifetime.end) lifetime.end = to;
    lifetime.writes += from & 1;
    lifetime.occurrences.push(occurrence);
  } else
    among.push(
      (reg.lifetime = { reg, start: from, end: to, writes: from & 1, occurrences: [occurrence], among }),
    );
}

function noteOperands(lifetimes: Lifetime[], instruction: Instruction, reading: number): void {
  const { operands } = instruction;
  const role = roleOf(instruction.name);
  const foldable = foldableOperand(instruction);
  for (let k = role === 'use' ? 0 : 1; k < operands.length; k++) {
    const operand = operands[k];
    // The old value is copied to the result first, which must not overwrite the other operands.
    const to = role === 'tied' && k > 1 ? reading + 1 : reading;
    if (operand instanceof Reg) note(lifetimes, operand, reading, to, k === foldable);
    else if (operand instanceof Address) {
      if (operand.base instanceof Reg) note(lifetimes, operand.base, reading, to, false);
      if (operand.index) note(lifetimes, operand.index, reading, to, false);
    }
  }
  if (role !== 'use' && operands[0] instanceof Reg)
    note(lifetimes, operands[0], reading + 1, reading + 1, false);
}

/** In the order of their starts. A register that is made before a loop and used in it lives through all of it. */
export function lifetimesOf(instructions: readonly Instruction[]): Lifetime[] {
  const lifetimes: Lifetime[] = [];
  for (let i = 0; i < instructions.length; i++) noteOperands(lifetimes, instructions[i], 2 * i);
  const loops = findLoops(instructions);
  for (let k = 0; k < lifetimes.length; k++) {
    const lifetime = lifetimes[k];
    // A loop's label lies between two instructions, so none begins within so short a life.
    if (lifetime.end - lifetime.start < 2) continue;
    for (let i = 0; i < loops.length; i++) {
      const { start, end } = loops[i];
      if (lifetime.start < start && lifetime.end > start && lifetime.end < end) lifetime.end = end;
    }
  }
  return lifetimes;
}
