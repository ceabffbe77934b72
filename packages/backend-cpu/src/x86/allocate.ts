// Gives every register a real one, and then every instruction its real form.
import { type Lifetime, lifetimesOf } from './lifetimes';
import { type Instruction, isMove, MOVE, type Operand, Reg, roleOf } from './machine';

/** All but rax, rdx, rsp and r15. */
export const SCALARS = [1, 3, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14];

/** A lifetime is one stretch, so a single pass finds registers for all if they fit at every moment. */
export function assignRegisters(instructions: readonly Instruction[], vectors: number): void {
  const files = [SCALARS, [...Array(vectors).keys()]].map(
    (numbers) => new Map(numbers.map((number) => [number, -1])),
  );
  const byStart = [...lifetimesOf(instructions).values()].sort((a, b) => a.start - b.start);
  for (const { reg, start, end } of byStart) {
    const busyUntil = files[Number(reg.kind === 'vector')];
    const isFree = (number: number): boolean => (busyUntil.get(number) ?? Infinity) < start;
    const number = [...preferences(reg, instructions[start >> 1]), ...busyUntil.keys()].find(isFree);
    if (number === undefined) throw new Error('The x86 compiler ran out of registers.');
    busyUntil.set((reg.number = number), end);
  }
}

/** In the register of an operand that ends here, a result needs no copy. */
function preferences(reg: Lifetime['reg'], { name, operands }: Instruction): number[] {
  const sources = name === 'fma' ? operands.slice(1).reverse() : operands.slice(1, 2);
  return sources.flatMap((source) =>
    source instanceof Reg && source.kind === reg.kind ? [source.number] : [],
  );
}

const isSame = (a: Operand, b: Operand): boolean =>
  a instanceof Reg && b instanceof Reg && a.number === b.number;

function copy(to: Operand, from: Operand): Instruction[] {
  return isSame(to, from) ? [] : [{ name: MOVE[(to as Reg).kind], operands: [to, from] }];
}

/** Each form of a fused multiply-add overwrites another operand, and may take its last from memory. */
function fusedMulAdd([result, a, b, c]: Operand[]): Instruction[] {
  if (isSame(result, c)) return [{ name: 'vfmadd231ps', operands: [result, a, b] }];
  if (!(b instanceof Reg)) return [...copy(result, a), { name: 'vfmadd132ps', operands: [result, c, b] }];
  const [overwritten, other] = isSame(result, b) ? [b, a] : [a, b];
  return [...copy(result, overwritten), { name: 'vfmadd213ps', operands: [result, other, c] }];
}

export function realForm(instruction: Instruction): Instruction[] {
  const { name, operands } = instruction;
  const [result, old, ...rest] = operands;
  if (name === 'fma') return fusedMulAdd(operands);
  if (isMove(instruction)) return copy(result, old);
  return roleOf(name) === 'tied'
    ? [...copy(result, old), { name, operands: [result, ...rest] }]
    : [instruction];
}
