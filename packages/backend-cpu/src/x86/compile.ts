// From a routine to a function of the System V calling convention: `void run(int begin, int end, int thread)`.
//
// A model's first run waits for these passes while V8 still interprets them. So their inner loops do without
// iterators, spreads, closures and arrays that are taken apart, each of which costs more than the work itself.
import type { RoutineSource } from '../vector/routine-source';
import { allocate, SCALARS } from './allocate';
import { coalesce } from './coalesce';
import { analyze } from './lifetimes';
import {
  Address,
  FRAME,
  HEAP,
  type Instruction,
  type Name,
  type Operand,
  type Program,
  RAX,
  Reg,
  RSP,
} from './machine';
import { selectInstructions } from './select/statements';
import { spill } from './spill';

/** rbx, rbp and r12 to r15 are the caller's. */
const SAVED = [3, 5, 12, 13, 14, 15].map((number) => new Reg('pointer', number));
/** edi, esi and edx. */
const PARAMETERS = [7, 6, 2].map((number) => new Reg('word', number));

export const instruction = (name: Name, ...operands: Operand[]): Instruction => ({ name, operands });

export function withFrame(
  body: readonly Instruction[],
  frameBytes: number,
  heapAddress: number,
): Instruction[] {
  const callerStack = new Address(RSP, FRAME.callerStack);
  return [
    ...SAVED.map((reg) => instruction('push', reg)),
    instruction('mov.64', RAX, RSP),
    instruction('lea.64', RSP, new Address(RSP, -frameBytes)),
    instruction('and.imm64', RSP, -64),
    instruction('mov.store64', callerStack, RAX),
    ...PARAMETERS.map((reg, i) => instruction('mov.store', new Address(RSP, FRAME.parameters + 4 * i), reg)),
    instruction('movabs', HEAP, heapAddress | 0, Math.floor(heapAddress / 2 ** 32)),
    ...body,
    instruction('mov.64', RSP, callerStack),
    ...SAVED.toReversed().map((reg) => instruction('pop', reg)),
    instruction('ret'),
  ];
}

export const vectorRegisters = (lanes: number): number => (lanes === 16 ? 32 : 16);

/** For AVX2 with 8 lanes, and for AVX-512 with 16. */
export function compileRoutine(source: RoutineSource, lanes: number, heapAddress: number): Program {
  const program = selectInstructions(source, lanes);
  const vectors = vectorRegisters(lanes);
  const analysis = analyze(program.instructions);
  coalesce(analysis);
  const frameBytes = spill(analysis, { scalars: SCALARS.length, vectors }, lanes);
  const body = allocate(analysis, vectors);
  // Code without VEX prefixes, such as the engine's, is slow while the upper halves of the registers are in use.
  body.push(instruction('vzeroupper'));
  return { instructions: withFrame(body, frameBytes, heapAddress), constants: program.constants };
}
