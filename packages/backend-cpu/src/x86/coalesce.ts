// Removes the copies out of and into the language's locals, so that a sum in a loop stays in one register.
import { type Analysis, extendOverLoops, type Lifetime, type Occurrence } from './lifetimes';
import { type Instruction, isMove, Label, type Reg } from './machine';

type Instructions = Analysis['instructions'];

/** Decides whether a copy's two registers can be one, and if so gives the one that goes. */
type Rule = (to: Lifetime, from: Lifetime, at: number, instructions: Instructions) => Lifetime | undefined;

/** A copy can stand for its source, if that does not change while the copy is in use. */
const readInPlace: Rule = (copy, { occurrences }) => {
  if (copy.writes !== 1) return undefined;
  for (let i = 0; i < occurrences.length; i++) {
    const { from } = occurrences[i];
    if (from & 1 && from > copy.start && from <= copy.end) return undefined;
  }
  return copy;
};

/** A value that is only made to be copied can be made in its target, if nothing needs that in between. */
const writeInPlace: Rule = ({ occurrences }, value, at, instructions) => {
  if (value.writes !== 1 || value.end !== 2 * at || value.regs[0].home) return undefined;
  for (let i = value.start >> 1; i < at; i++)
    if (instructions[i]?.operands[0] instanceof Label) return undefined;
  for (let i = 0; i < occurrences.length; i++) {
    const { from, to } = occurrences[i];
    if (to >= value.start && from < 2 * at) return undefined;
  }
  return value;
};

/** The one that goes is left without registers. */
function merge(staying: Lifetime, gone: Lifetime, copy: number): void {
  for (let reg; (reg = gone.regs.pop()); staying.regs.push(reg)) reg.lifetime = staying;
  if (gone.end > staying.end) staying.end = gone.end;
  for (let i = 0; i < gone.occurrences.length; i++) {
    const occurrence = gone.occurrences[i];
    if (occurrence.from >> 1 === copy) continue;
    staying.occurrences.push(occurrence);
    staying.writes += occurrence.from & 1;
  }
}

/** Gives back the copies that stay. */
function removeCopies(instructions: Instructions, copies: readonly number[], rule: Rule): number[] {
  return copies.filter((at) => {
    const { operands } = instructions[at] as Instruction;
    const to = (operands[0] as Reg).lifetime;
    const from = (operands[1] as Reg).lifetime;
    const gone = to && from && to !== from && rule(to, from, at, instructions);
    if (!gone) return true;
    merge(gone === to ? from : to, gone, at);
    instructions[at] = undefined;
    return false;
  });
}

/** Forgets the copies that have gone. */
function trim(lifetime: Lifetime, { instructions, loops }: Analysis): void {
  const { occurrences } = lifetime;
  const kept: Occurrence[] = (lifetime.occurrences = []);
  lifetime.start = 2 * instructions.length;
  lifetime.end = 0;
  for (let i = 0; i < occurrences.length; i++) {
    const { from, to } = occurrences[i];
    if (!instructions[from >> 1]) continue;
    kept.push(occurrences[i]);
    if (from < lifetime.start) lifetime.start = from;
    if (to > lifetime.end) lifetime.end = to;
  }
  extendOverLoops(lifetime, loops);
}

export function coalesce(analysis: Analysis): void {
  const { instructions } = analysis;
  const copies: number[] = [];
  for (let at = 0; at < instructions.length; at++)
    if (isMove(instructions[at] as Instruction)) copies.push(at);
  removeCopies(instructions, removeCopies(instructions, copies, readInPlace), writeInPlace);
  analysis.lifetimes = analysis.lifetimes.filter((lifetime) => {
    if (lifetime.regs.length > 1) trim(lifetime, analysis);
    return lifetime.regs.length > 0;
  });
}
