// Removes the copies out of and into the language's locals, so that a sum in a loop stays in one register.
import { type Lifetime, lifetimesOf } from './lifetimes';
import { Address, type Instruction, isMove, Label, type Operand, Reg } from './machine';

/** An operand with its registers exchanged. */
export function mapRegisters(operand: Operand, exchange: (reg: Reg) => Reg): Operand {
  if (operand instanceof Reg) return exchange(operand);
  if (!(operand instanceof Address)) return operand;
  const base = operand.base instanceof Reg ? exchange(operand.base) : operand.base;
  const index = operand.index && exchange(operand.index);
  const isSame = base === operand.base && index === operand.index;
  return isSame ? operand : new Address(base, operand.offset, index, operand.scale);
}

/** Decides whether a copy's two registers can be one, and if so gives the one that goes. */
type Rule = (to: Lifetime, from: Lifetime, at: number) => Lifetime | undefined;

const [RENAMED, REMOVED] = [1, 2];

/** The register that has taken another's place, or else that one. */
function nameOf(reg: Reg): Reg {
  const heir = reg.lifetime?.reg ?? reg;
  return heir === reg ? reg : nameOf(heir);
}

/** Gives back the copies that stay. It marks the instructions in which a register has been replaced. */
function merge(
  instructions: readonly Instruction[],
  copies: readonly number[],
  touched: Uint8Array,
  rule: Rule,
): number[] {
  return copies.filter((at) => {
    const { operands } = instructions[at];
    const to = nameOf(operands[0] as Reg).lifetime;
    const from = nameOf(operands[1] as Reg).lifetime;
    const gone = to && from && to !== from && rule(to, from, at);
    if (!gone) return true;
    const staying = gone === to ? from : to;
    gone.reg.lifetime = staying;
    staying.end = Math.max(staying.end, gone.end);
    for (let i = 0; i < gone.occurrences.length; i++) {
      const occurrence = gone.occurrences[i];
      if (occurrence.instruction === at) continue;
      touched[occurrence.instruction] ||= RENAMED;
      staying.occurrences.push(occurrence);
      if (occurrence.isWrite) staying.writes++;
    }
    touched[at] = REMOVED;
    return false;
  });
}

/** A copy can stand for its source, if that does not change while the copy is in use. */
const readInPlace: Rule = (copy, source) => {
  if (copy.writes !== 1) return undefined;
  const changes = source.occurrences.some(
    ({ isWrite, from }) => isWrite && from > copy.start && from <= copy.end,
  );
  return changes ? undefined : copy;
};

/** A value that is only made to be copied can be made in its target, if nothing needs that in between. */
function writeInPlace(instructions: readonly Instruction[]): Rule {
  let count = 0;
  const blockOf = instructions.map(({ operands }) => (operands[0] instanceof Label ? ++count : count));
  return (target, value, at) => {
    const isPrivate = value.writes === 1 && value.end === 2 * at && !value.reg.home;
    if (!isPrivate || blockOf[value.start >> 1] !== blockOf[at]) return undefined;
    const isNeeded = target.occurrences.some(({ from, to }) => to >= value.start && from < 2 * at);
    return isNeeded ? undefined : value;
  };
}

/** It changes the operands of the instructions that it keeps. */
export function coalesce(instructions: Instruction[]): Instruction[] {
  lifetimesOf(instructions);
  const copies: number[] = [];
  for (let at = 0; at < instructions.length; at++) if (isMove(instructions[at])) copies.push(at);
  const touched = new Uint8Array(instructions.length);
  merge(instructions, merge(instructions, copies, touched, readInPlace), touched, writeInPlace(instructions));
  return instructions.filter(({ operands }, at) => {
    if (touched[at] === RENAMED)
      for (let k = 0; k < operands.length; k++) operands[k] = mapRegisters(operands[k], nameOf);
    return touched[at] !== REMOVED;
  });
}
