// When each register is alive. Instruction `i` reads at the moment `2i`, and writes at `2i + 1`.
import { Address, type Instruction, Label, Reg, roleOf } from './machine';
import { OPCODES } from './opcodes';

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
  readonly occurrences: Occurrence[];
}

/** The operand that may be in memory, if that is a source. */
export function foldableOperand({ name, operands }: Instruction): number {
  if (name === 'fma') return (operands[3] as Reg).home ? 3 : 2;
  if (name === 'label') return -1;
  const { slots, role } = OPCODES[name];
  const slot = slots.indexOf('m');
  // VEX has no shift of memory by a constant.
  if (slot < 0 || slots === 'vmb' || (slot === 0 && role !== 'use')) return -1;
  return role === 'tied' ? slot + 1 : slot;
}

interface Loop {
  readonly start: number;
  readonly end: number;
}

/** The loops, which are the jumps backwards. An inner one comes before those around it. */
function findLoops(instructions: readonly Instruction[]): Loop[] {
  const seen = new Map<Label, number>();
  const loops: Loop[] = [];
  instructions.forEach(({ name, operands: [target] }, i) => {
    if (!(target instanceof Label)) return;
    if (name === 'label') seen.set(target, i);
    else if (seen.has(target)) loops.push({ start: 2 * (seen.get(target) as number), end: 2 * i + 1 });
  });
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

/** In the order of their starts. A register that is made before a loop and used in it lives through all of it. */
export function lifetimesOf(instructions: readonly Instruction[]): Map<Reg, Lifetime> {
  const lifetimes = new Map<Reg, Lifetime>();
  const note = (reg: unknown, instruction: number, from: number, to: number, canFold: boolean): void => {
    if (!(reg instanceof Reg) || reg.isFixed) return;
    let lifetime = lifetimes.get(reg);
    if (!lifetime) lifetimes.set(reg, (lifetime = { reg, start: from, end: to, occurrences: [] }));
    lifetime.end = Math.max(lifetime.end, to);
    lifetime.occurrences.push({ instruction, from, to, isWrite: from % 2 === 1, canFold });
  };

  instructions.forEach((instruction, i) => {
    const { operands } = instruction;
    const [role, foldable, reading] = [roleOf(instruction.name), foldableOperand(instruction), 2 * i];
    for (let k = role === 'use' ? 0 : 1; k < operands.length; k++) {
      const operand = operands[k];
      // The old value is copied to the result first, which must not overwrite the other operands.
      const to = role === 'tied' && k > 1 ? reading + 1 : reading;
      if (operand instanceof Address) {
        note(operand.base, i, reading, to, false);
        note(operand.index, i, reading, to, false);
      } else note(operand, i, reading, to, k === foldable);
    }
    if (role !== 'use') note(operands[0], i, reading + 1, reading + 1, false);
  });

  const loops = findLoops(instructions);
  for (const lifetime of lifetimes.values()) {
    for (const { start, end } of loops) {
      if (lifetime.start < start && lifetime.end > start && lifetime.end < end) lifetime.end = end;
    }
  }
  return lifetimes;
}
