import type { Wait } from '../machine/kernel';
import { type Instruction, PtxError, type Statement } from '../ptx/syntax';
import { type Code, i32, when } from '../wasm/code';
import type { Transfer } from './instructions/form';
import { meaningOf } from './instructions/lookup';
import { Operands } from './operands';
import type { Register, Symbols } from './symbols';

export interface Action {
  readonly code: Code;
  readonly reads: readonly Register[];
  readonly writes: readonly Register[];
  /** The label to go to, or the end of the kernel. `code` is the condition. */
  readonly jump?: { readonly label: string; readonly line: number };
}

/** Code that is entered only at its top: at the start, at a label, or after a wait. */
export interface Step {
  readonly actions: Action[];
  /** What the thread waits for at the end, before it goes on to the next step. */
  wait?: Wait;
}

/** No PTX label can be spelt so. */
const THE_END = '(end)';

const isTransfer = (result: Code | Transfer): result is Transfer =>
  typeof result === 'object' && 'kind' in result;

/** A kernel's body, translated instruction by instruction and cut into steps. */
export class Steps {
  readonly all: Step[] = [{ actions: [] }];
  private readonly labels = new Map<string, number>();

  constructor(
    body: readonly Statement[],
    private readonly symbols: Symbols,
    private readonly target: number,
  ) {
    for (const statement of body) {
      if (statement.kind === 'instruction') this.translate(statement);
      else if (statement.kind === 'label') this.label(statement.name, statement.line);
      else if (statement.kind === 'registers' || statement.kind === 'variable') symbols.declare(statement);
      else symbols[statement.kind]();
    }
    this.label(THE_END, 0);
  }

  stepAt({ label, line }: NonNullable<Action['jump']>): number {
    const step = this.labels.get(label);
    if (step === undefined) throw new PtxError(line, `there is no label ${label}`);
    return step;
  }

  private get last(): Step {
    return this.all[this.all.length - 1];
  }

  private label(name: string, line: number): void {
    if (this.labels.has(name)) throw new PtxError(line, `the label ${name} stands twice`);
    this.labels.set(name, this.all.push({ actions: [] }) - 1);
  }

  private translate(instruction: Instruction): void {
    const { mnemonic, guard, line } = instruction;
    const meaning = meaningOf(mnemonic);
    if (!meaning) throw new PtxError(line, `unknown instruction ${mnemonic}`);
    const operands = new Operands(instruction, this.symbols, this.target);
    const condition = guard && operands.read(guard, 'pred');
    const result = meaning(operands);
    const { reads, writes } = operands;
    const { actions } = this.last;

    if (!isTransfer(result)) {
      // A write that may not happen keeps the old value alive.
      if (condition) actions.push({ code: when(condition, result), reads: [...reads, ...writes], writes });
      else actions.push({ code: result, reads, writes });
    } else if (result.kind !== 'meet') {
      const label = result.kind === 'exit' ? THE_END : result.label;
      actions.push({ code: condition ?? [], reads, writes, jump: { label, line } });
    } else {
      const past = `(past ${this.all.length})`;
      if (condition)
        actions.push({ code: i32.eqz(condition), reads, writes: [], jump: { label: past, line } });
      actions.push({ code: result.before, reads, writes: [] });
      this.last.wait = { meeting: result.meeting, line, mnemonic };
      this.all.push({ actions: [{ code: result.after, reads: [], writes }] });
      if (condition) this.label(past, line);
    }
  }
}

export const isUnconditional = ({ code }: Action): boolean => Array.isArray(code) && code.length === 0;
