// From the statements of a routine to instructions.
import { type Block, constantOf, type Loop, type Statement } from '@isotensor/kernels';
import type { RoutineSource } from '../../vector/routine-source';
import { type Instruction, Label, MOVE, type Program } from '../machine';
import { addressOf, type OpenLoop } from './addresses';
import { MOVE_RULES, store, storeFirst, storePart } from './moves';
import { compare, opposite, SCALAR_RULES, test } from './scalars';
import { type Place, type Rule, Selector } from './selector';
import { VECTOR_RULES } from './vectors';

function ruleFrom(table: Record<string, Rule | undefined>): Rule {
  return (s, value) => {
    const rule = table[value.op];
    if (!rule) throw new Error(`x86 has no encoding for ${value.op} of ${value.type}.`);
    return rule(s, value);
  };
}

const RULES = { scalar: ruleFrom(SCALAR_RULES), vector: ruleFrom({ ...VECTOR_RULES, ...MOVE_RULES }) };

/** Tested at the bottom, so that a turn takes one branch. */
function selectLoop(s: Selector, loop: Loop): void {
  const { start, end, step, counter, body } = loop;
  const [top, done] = [new Label(), new Label()];
  compare(s, end, start);
  s.emit('jle', done);
  const length = constantOf(start) === 0 ? s.scalar(end) : s.w('sub', s.scalar(end), s.scalar(start));
  const entry = s.reserve();
  const index = s.w('mov.imm', 0);
  const open: OpenLoop = { loop, index, entry, pointers: [] };
  s.loops.set(counter, open).set(body, open);
  s.emit('label', top);
  s.reserve(counter);
  selectBlock(s, body);
  s.emit('add.imm', index, index, step);
  s.emit('cmp', index, length);
  s.emit('jb', top);
  s.emit('label', done);
}

function selectStatement(s: Selector, statement: Statement): void {
  if (statement.kind === 'value') {
    const { value } = statement;
    if (value.op === 'cpu.store') store(s, value);
    else if (value.op === 'cpu.storeFirst') storeFirst(s, value);
    else if (value.op === 'cpu.storePart') storePart(s, value);
    else if (value.op === 'cpu.prefetch') s.emit('prefetcht0', addressOf(s, value));
    else s.reserve(value);
  } else if (statement.kind === 'assign') {
    const local = s.local(statement.register);
    s.emit(
      MOVE[local.kind],
      local,
      local.kind === 'vector' ? s.vector(statement.value) : s.scalar(statement.value),
    );
  } else if (statement.kind === 'when') {
    const { condition, body, otherwise } = statement;
    const [skipped, done] = [new Label(), new Label()];
    s.emit(`j${opposite(test(s, condition))}`, skipped);
    selectBlock(s, body);
    if (otherwise?.statements.length) s.emit('jmp', done);
    s.emit('label', skipped);
    if (otherwise) selectBlock(s, otherwise);
    s.emit('label', done);
  } else selectLoop(s, statement);
}

function selectBlock(s: Selector, { statements }: Block): void {
  for (let i = 0; i < statements.length; i++) selectStatement(s, statements[i]);
}

function flatten(place: Place, instructions: Instruction[] = []): Instruction[] {
  for (let i = 0; i < place.length; i++) {
    const item = place[i];
    if (Array.isArray(item)) flatten(item, instructions);
    else instructions.push(item);
  }
  return instructions;
}

export function selectInstructions({ body }: RoutineSource, lanes: number): Program {
  const s = new Selector(lanes, new Map(), RULES);
  selectBlock(s, body);
  return { instructions: flatten([s.prologue, s.place]), constants: s.constants };
}
