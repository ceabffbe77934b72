// JavaScript's own matcher can take for ever on a short pattern and a short text, and patterns come from model
// files. This one remembers where a fork has failed, so that its time grows in step with the text, as RE2's does.
// Lookarounds and backreferences, which RE2 lacks, cannot be remembered so. A budget bounds those, and all else.
import { compile, type Compiled } from './compile';
import { parse } from './parse';

const BASE_STEPS = 2 ** 22;
const STEPS_PER_CHARACTER = 2 ** 10;
const MAX_MEMO_BITS = 2 ** 30;
const MAX_STACK = 2 ** 25;

/** Finds the matches of one pattern in the texts of one op, on one budget. */
export class Matcher {
  readonly names: readonly (string | undefined)[];
  private readonly program: Compiled;
  private readonly registers: Int32Array;
  /** Pairs: a step to try and its position, or the complement of a register and the value to put back. */
  private readonly stack: number[] = [];
  private stepsLeft = BASE_STEPS;
  private text = '';
  /** A bit for each position and each fork with a row, set once it has been tried. */
  private tried: Uint8Array | undefined;

  constructor(private readonly regex: RegExp) {
    const parsed = parse(regex);
    this.names = parsed.names;
    this.program = compile(parsed, (work) => this.spend(work));
    this.registers = new Int32Array(this.program.registerCount);
  }

  /** For each match, where its groups start and end, with -1 for one that took no part. It holds until the next. */
  *matches(text: string): Generator<Int32Array> {
    const { registers, program } = this;
    const rowBytes = Math.ceil(program.rowCount / 8);
    const memoBytes = rowBytes * (text.length + 1);
    this.text = text;
    this.stepsLeft += STEPS_PER_CHARACTER * (text.length + 1);
    this.tried = memoBytes > 0 && 8 * memoBytes <= MAX_MEMO_BITS ? new Uint8Array(memoBytes) : undefined;
    registers.fill(-1);
    for (let position = 0; position <= text.length;) {
      const start = position;
      if (this.run(0, start)) {
        yield registers;
        position = registers[1];
        this.unwind(0);
        if (!this.regex.global) return;
        // Those tried beyond the match's end have failed, but those at its end may have led to it.
        this.tried?.fill(0, rowBytes * position, rowBytes * (position + 1));
      }
      if (position === start)
        position += this.regex.unicode && (text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1;
    }
  }

  /** Whether the steps from `at` on reach an `accept`. If not, the registers are as they were. */
  private run(at: number, position: number): boolean {
    const { stack, registers, text } = this;
    const { steps } = this.program;
    const floor = stack.length;
    for (;;) {
      this.spend(1);
      const step = steps[at++];
      if (step.op === 'test') position = step.test(text, position, registers);
      else if (step.op === 'jump') at = step.next;
      else if (step.op === 'accept') return true;
      else if (step.op === 'save') {
        stack.push(~step.register, registers[step.register]);
        registers[step.register] = position;
      } else if (step.op === 'look') {
        if (!this.look(at, position, step.isNegated)) position = -1;
        at = step.next;
      } else if (this.isFirstTry(step.row, position)) {
        stack.push(step.second, position);
        at = step.first;
      } else position = -1;

      while (position < 0) {
        if (stack.length === floor) return false;
        const value = stack.pop() as number;
        at = stack.pop() as number;
        if (at < 0) registers[~at] = value;
        else position = value;
      }
    }
  }

  private look(body: number, position: number, isNegated: boolean): boolean {
    const { stack } = this;
    const floor = stack.length;
    if (!this.run(body, position)) return isNegated;
    if (isNegated) return (this.unwind(floor), false);
    // Its groups stay, to be taken back with what follows. Its other ways to match are never tried.
    const pushed = stack.splice(floor);
    for (let i = 0; i < pushed.length; i += 2) if (pushed[i] < 0) stack.push(pushed[i], pushed[i + 1]);
    return true;
  }

  private unwind(floor: number): void {
    const { stack, registers } = this;
    while (stack.length > floor) {
      const [value, at] = [stack.pop() as number, stack.pop() as number];
      if (at < 0) registers[~at] = value;
    }
  }

  private isFirstTry(row: number | undefined, position: number): boolean {
    if (row === undefined || !this.tried) return true;
    const [byte, bit] = [position * ((this.program.rowCount + 7) >> 3) + (row >> 3), 1 << (row & 7)];
    const isFirst = (this.tried[byte] & bit) === 0;
    this.tried[byte] |= bit;
    return isFirst;
  }

  private spend(work: number): void {
    this.stepsLeft -= work;
    if (this.stepsLeft >= 0 && this.stack.length <= MAX_STACK) return;
    throw new Error(
      'the pattern takes too much work on this input. Simplify it, above all its lookarounds and backreferences.',
    );
  }
}
