// Gives every register a real one, and then every instruction its real form.
import { Address, type Instruction, isMove, MOVE, type Operand, Reg, roleOf } from './machine';
import type { Spilled } from './spill';

/** All but rax, rdx, rsp and r15. */
export const SCALARS = [1, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14];

/** A lifetime is one stretch, so a single pass finds registers for all if they fit at every moment. */
export function assignRegisters({ instructions, lifetimes }: Spilled, vectors: number): void {
  const scalarsBusyUntil = new Int32Array(16).fill(2 ** 30);
  for (const number of SCALARS) scalarsBusyUntil[number] = -1;
  const vectorsBusyUntil = new Int32Array(vectors).fill(-1);
  for (let i = 0; i < lifetimes.length; i++) {
    const { reg, start, end } = lifetimes[i];
    const busyUntil = reg.kind === 'vector' ? vectorsBusyUntil : scalarsBusyUntil;
    reg.number = freeRegister(reg, instructions[start >> 1], busyUntil, start);
    busyUntil[reg.number] = end;
  }
}

function freeRegister(
  { kind }: Reg,
  { name, operands }: Instruction,
  busyUntil: Int32Array,
  moment: number,
): number {
  // In the register of an operand that ends here, a result needs no copy.
  for (let k = name === 'fma' ? 3 : 1; k > 0; k--) {
    const source = operands[k];
    if (source instanceof Reg && source.kind === kind && busyUntil[source.number] < moment)
      return source.number;
  }
  for (let number = 0; number < busyUntil.length; number++) if (busyUntil[number] < moment) return number;
  throw new Error('The x86 compiler ran out of registers.');
}

const isSame = (a: Operand, b: Operand): boolean =>
  a instanceof Reg && b instanceof Reg && a.number === b.number;

function addCopy(real: Instruction[], to: Operand, from: Operand): void {
  if (!isSame(to, from)) real.push({ name: MOVE[(to as Reg).kind], operands: [to, from] });
}

/** Each form of a fused multiply-add overwrites another operand, and may take its last from memory. */
function addFusedMulAdd(real: Instruction[], result: Operand, a: Operand, b: Operand, c: Operand): void {
  if (isSame(result, c)) real.push({ name: 'vfmadd231ps', operands: [result, a, b] });
  else if (isSame(result, b)) real.push({ name: 'vfmadd213ps', operands: [result, a, c] });
  else {
    addCopy(real, result, a);
    if (b instanceof Reg) real.push({ name: 'vfmadd213ps', operands: [result, b, c] });
    else real.push({ name: 'vfmadd132ps', operands: [result, c, b] });
  }
}

/** Unlike `add`, it needs no copy of its first operand. */
const sumInto = (result: Operand, sum: Address): Instruction => ({ name: 'lea', operands: [result, sum] });

export function realForms(instructions: readonly Instruction[]): Instruction[] {
  const real: Instruction[] = [];
  instructions.forEach((instruction) => {
    const { name, operands } = instruction;
    if (name === 'fma') addFusedMulAdd(real, operands[0], operands[1], operands[2], operands[3]);
    else if (isMove(instruction)) addCopy(real, operands[0], operands[1]);
    else if (name === 'add.imm' && !isSame(operands[0], operands[1]))
      real.push(sumInto(operands[0], new Address(operands[1] as Reg, operands[2] as number)));
    else if (name === 'add' && operands[2] instanceof Reg && !isSame(operands[0], operands[1]))
      real.push(sumInto(operands[0], new Address(operands[1] as Reg, 0, operands[2])));
    else if (roleOf(name) === 'tied') {
      addCopy(real, operands[0], operands[1]);
      real.push({ name, operands: operands.toSpliced(1, 1) });
    } else real.push(instruction);
  });
  return real;
}
