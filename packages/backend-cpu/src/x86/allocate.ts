// Gives every register a real one. A lifetime is one stretch, so one pass finds them if all fit at every moment.
import { type Analysis, foldableOperand, type Lifetime, neededUntil } from './lifetimes';
import { Address, type Instruction, type Kind, MOVE, Reg, roleOf, STORE } from './machine';
import { addRealForm } from './real-forms';

/** All but rax, rdx, rsp and r15. */
export const SCALARS = [1, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14];

class Allocator {
  readonly real: Instruction[] = [];
  /** The last moment at which each real register is needed. */
  private readonly scalars = new Int32Array(16).fill(2 ** 30);
  private readonly vectors: Int32Array;

  constructor(vectors: number) {
    for (const number of SCALARS) this.scalars[number] = -1;
    this.vectors = new Int32Array(vectors).fill(-1);
  }

  /** Each use of a spilled register loads it into a new one, or takes it from memory. */
  loadOperands(instruction: Instruction, reading: number): void {
    const { operands } = instruction;
    const role = roleOf(instruction.name);
    const foldable = foldableOperand(instruction);
    for (let k = role === 'use' ? 0 : 1; k < operands.length; k++) {
      const operand = operands[k];
      const until = neededUntil(role, k, reading);
      if (operand instanceof Reg)
        operands[k] = (k === foldable && operand.lifetime?.slot) || this.loaded(operand, reading, until);
      else if (operand instanceof Address) {
        const { base, offset, index, scale } = operand;
        const start = base instanceof Reg ? this.loaded(base, reading, until) : base;
        operands[k] = new Address(start, offset, index && this.loaded(index, reading, until), scale);
      }
    }
  }

  /** Adds an instruction that writes to `result`, and then the store of that if it has been spilled. */
  write(instruction: Instruction, { regs, slot, start, end }: Lifetime, writing: number): void {
    const { kind, home } = regs[0];
    if (!slot) {
      if (start === writing) {
        const number = this.take(kind, writing, end, instruction);
        for (let i = 0; i < regs.length; i++) regs[i].number = number;
      }
      addRealForm(this.real, instruction);
    } else if (!home) {
      const brief = (instruction.operands[0] = new Reg(kind, this.take(kind, writing, writing, instruction)));
      addRealForm(this.real, instruction);
      this.real.push({ name: STORE[kind], operands: [slot, brief] });
    }
  }

  private loaded(reg: Reg, from: number, until: number): Reg {
    const slot = reg.lifetime?.slot;
    if (!slot) return reg;
    const brief = new Reg(reg.kind, this.take(reg.kind, from, until));
    this.real.push({ name: MOVE[reg.kind], operands: [brief, slot] });
    return brief;
  }

  private take(kind: Kind, from: number, until: number, maker?: Instruction): number {
    const busyUntil = kind === 'vector' ? this.vectors : this.scalars;
    const number = (maker && inherited(maker, kind, busyUntil, from)) ?? firstFree(busyUntil, from);
    busyUntil[number] = until;
    return number;
  }
}

/** In the register of an operand that ends here, a result needs no copy. */
function inherited(
  { name, operands }: Instruction,
  kind: Kind,
  busyUntil: Int32Array,
  moment: number,
): number | undefined {
  for (let k = name === 'fma' ? 3 : 1; k > 0; k--) {
    const source = operands[k];
    if (source instanceof Reg && source.kind === kind && busyUntil[source.number] < moment)
      return source.number;
  }
  return undefined;
}

function firstFree(busyUntil: Int32Array, moment: number): number {
  for (let number = 0; number < busyUntil.length; number++) if (busyUntil[number] < moment) return number;
  throw new Error('The x86 compiler ran out of registers.');
}

/** Marks the instructions that read a spilled register. */
function readersOfSpills({ instructions, lifetimes }: Analysis): Uint8Array {
  const readers = new Uint8Array(instructions.length);
  for (let i = 0; i < lifetimes.length; i++) {
    const { slot, occurrences } = lifetimes[i];
    for (let k = 0; slot && k < occurrences.length; k++) {
      const { from } = occurrences[k];
      if ((from & 1) === 0) readers[from >> 1] = 1;
    }
  }
  return readers;
}

/** The instructions in their real forms, with the loads and stores of what has been spilled. */
export function allocate(analysis: Analysis, vectors: number): Instruction[] {
  const { instructions } = analysis;
  const allocator = new Allocator(vectors);
  const readers = readersOfSpills(analysis);
  for (let at = 0; at < instructions.length; at++) {
    const instruction = instructions[at];
    if (!instruction) continue;
    if (readers[at]) allocator.loadOperands(instruction, 2 * at);
    const result = roleOf(instruction.name) !== 'use' && (instruction.operands[0] as Reg).lifetime;
    if (result) allocator.write(instruction, result, 2 * at + 1);
    else addRealForm(allocator.real, instruction);
  }
  return allocator.real;
}
