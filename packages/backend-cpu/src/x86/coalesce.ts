// Removes the copies out of and into the language's locals, so that a sum in a loop stays in one register.
import { type Lifetime, lifetimesOf } from './lifetimes';
import { Address, type Instruction, isMove, Label, type Operand, Reg } from './machine';

/** An operand with its registers exchanged. */
export function mapRegisters(operand: Operand, exchange: (reg: Reg) => Reg): Operand {
  if (operand instanceof Reg) return exchange(operand);
  if (!(operand instanceof Address)) return operand;
  const { base, offset, index, scale } = operand;
  return new Address(base instanceof Reg ? exchange(base) : base, offset, index && exchange(index), scale);
}

/** Decides whether a copy's two registers can be one. It gives the one that goes, and the one that stays. */
type Rule = (to: Lifetime, from: Lifetime, at: number) => [Lifetime, Lifetime] | undefined;

function merge(instructions: Instruction[], rule: Rule): Instruction[] {
  const lifetimes = lifetimesOf(instructions);
  const renamed = new Map<Reg, Reg>();
  const nameOf = (reg: Reg): Reg => (renamed.has(reg) ? nameOf(renamed.get(reg) as Reg) : reg);
  const kept = instructions.filter((instruction, i) => {
    if (!isMove(instruction)) return true;
    const [to, from] = instruction.operands.map((reg) => lifetimes.get(nameOf(reg as Reg)));
    const [gone, staying] = (to && from && to !== from && rule(to, from, i)) || [];
    if (!gone || !staying) return true;
    renamed.set(gone.reg, staying.reg);
    staying.occurrences.push(...gone.occurrences.filter(({ instruction }) => instruction !== i));
    return false;
  });
  return kept.map(({ name, operands }) => ({
    name,
    operands: operands.map((each) => mapRegisters(each, nameOf)),
  }));
}

const isWrittenOnce = ({ occurrences }: Lifetime): boolean =>
  occurrences.filter(({ isWrite }) => isWrite).length === 1;

/** A copy can stand for its source, if that does not change while the copy is in use. */
const readInPlace: Rule = (copy, source) => {
  const changes = source.occurrences.some(
    ({ isWrite, from }) => isWrite && from > copy.start && from <= copy.end,
  );
  return isWrittenOnce(copy) && !changes ? [copy, source] : undefined;
};

/** A value that is only made to be copied can be made in its target, if nothing needs that in between. */
function writeInPlace(instructions: readonly Instruction[]): Rule {
  let count = 0;
  const blockOf = instructions.map(({ operands }) => (operands[0] instanceof Label ? ++count : count));
  return (target, value, at) => {
    const isPrivate = isWrittenOnce(value) && value.end === 2 * at && !value.reg.home;
    if (!isPrivate || blockOf[value.start >> 1] !== blockOf[at]) return undefined;
    const isNeeded = target.occurrences.some(({ from, to }) => to >= value.start && from < 2 * at);
    return isNeeded ? undefined : [value, target];
  };
}

export function coalesce(instructions: Instruction[]): Instruction[] {
  const withoutReads = merge(instructions, readInPlace);
  return merge(withoutReads, writeInPlace(withoutReads));
}
