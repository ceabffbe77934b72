// From an instruction that has its registers to those that the processor has.
import { Address, type Instruction, isMove, MOVE, type Operand, Reg, roleOf } from './machine';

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

export function addRealForm(real: Instruction[], instruction: Instruction): void {
  const { name, operands } = instruction;
  if (name === 'fma') addFusedMulAdd(real, operands[0], operands[1], operands[2], operands[3]);
  else if (isMove(instruction)) addCopy(real, operands[0], operands[1]);
  else if (roleOf(name) !== 'tied') real.push(instruction);
  else if (name === 'add.imm' && !isSame(operands[0], operands[1]))
    real.push(sumInto(operands[0], new Address(operands[1] as Reg, operands[2] as number)));
  else if (name === 'add' && operands[2] instanceof Reg && !isSame(operands[0], operands[1]))
    real.push(sumInto(operands[0], new Address(operands[1] as Reg, 0, operands[2])));
  else {
    addCopy(real, operands[0], operands[1]);
    real.push({ name, operands: operands.toSpliced(1, 1) });
  }
}
