import * as at from '../machine/layout';
import { type Instruction, type Operand, PtxError } from '../ptx/syntax';
import { type Code, f32, get, i32, i64, type Local, set } from '../wasm/code';
import { type Holder, holderOf, type PlacedVariable, type Register, type Symbols } from './symbols';

/** The locals that the function of a thread has besides its registers. The first is its parameter. */
export const fixed = {
  thread: { index: 0 },
  step: { index: 1 },
  record: { index: 2 },
  frame: { index: 3 },
  place: { index: 4 },
  i32: { index: 5 },
  i64: { index: 6 },
  f32: { index: 7 },
} satisfies Record<string, Local>;
export const fixedHolders: readonly Holder[] = ['i32', 'i32', 'i32', 'i32', 'i32', 'i64', 'f32'];

const specialRegisters = new Map<string, Code>([
  ['%laneid', i32.and(get(fixed.thread), i32.of(31))],
  ['WARP_SZ', i32.of(32)],
  ...['x', 'y', 'z'].flatMap((axis, index): [string, Code][] => [
    [`%tid.${axis}`, i32.load(get(fixed.record), 4 * index)],
    [`%ntid.${axis}`, i32.load(i32.of(at.BLOCK_SIZE + 4 * index))],
    [`%ctaid.${axis}`, i32.load(i32.of(at.BLOCK_INDEX + 4 * index))],
    [`%nctaid.${axis}`, i32.load(i32.of(at.GRID_SIZE + 4 * index))],
  ]),
]);

export const bitsIn = (type: string): number => (type === 'pred' ? 1 : Number(type.slice(1)));

/** PTX's rule: sizes agree, untyped bits go with anything, and signed goes with unsigned. */
function fits(register: string, type: string): boolean {
  if (register === type) return true;
  if (bitsIn(register) !== bitsIn(type)) return false;
  return register[0] === 'b' || type[0] === 'b' || (register[0] !== 'f' && type[0] !== 'f');
}

function reinterpret(value: Code, from: Holder, to: Holder): Code {
  return from === to ? value : to === 'f32' ? f32.fromBits(value) : i32.bitsOf(value);
}

/** One instruction's operands, checked as they are used. It notes the registers that are read and written. */
export class Operands {
  readonly reads: Register[] = [];
  readonly writes: Register[] = [];

  constructor(
    private readonly instruction: Instruction,
    private readonly symbols: Symbols,
    private readonly target: number,
  ) {}

  get line(): Code {
    return i32.of(this.instruction.line);
  }

  fail(problem: string): never {
    throw new PtxError(this.instruction.line, `${this.instruction.mnemonic}: ${problem}`);
  }

  needsTarget(target: number): void {
    if (this.target < target) this.fail(`needs .target sm_${target} or later`);
  }

  /** All the operands, which must be `count`. */
  take(count: number): readonly Operand[] {
    const { operands } = this.instruction;
    if (operands.length !== count) this.fail(`takes ${count} operands, not ${operands.length}`);
    return operands;
  }

  /** The `count` parts of a vector. */
  parts(operand: Operand, count: number): readonly Operand[] {
    if (operand.kind === 'vector' && operand.parts.length === count) return operand.parts;
    return count === 1 ? [operand] : this.fail(`needs a vector of ${count}`);
  }

  /** The usual form: a result, then sources. */
  assign(type: string, sourceTypes: readonly string[], compute: (...sources: Code[]) => Code): Code {
    const operands = this.take(sourceTypes.length + 1);
    const sources = sourceTypes.map((sourceType, index) => this.read(operands[index + 1], sourceType));
    return this.write(operands[0], type, compute(...sources));
  }

  read(operand: Operand, type: string): Code {
    const holder = holderOf(type);
    if (operand.kind === 'integer') {
      if (holder === 'f32') this.fail('an integer stands where a float is needed');
      if (type === 'pred') return i32.of(operand.value ? 1 : 0);
      return holder === 'i64' ? i64.of(operand.value) : i32.of(operand.value);
    }
    if (operand.kind === 'float') {
      if (type !== 'f32' && type !== 'b32') this.fail(`a float stands where .${type} is needed`);
      return holder === 'f32' ? f32.withBits(operand.bits) : i32.of(operand.bits);
    }
    const register = this.register(operand, type);
    this.reads.push(register);
    const value = reinterpret(get(register), register.holder, holder);
    return operand.kind === 'name' && operand.negated ? i32.eqz(value) : value;
  }

  /** What only `mov` and `cvt` may read: also a special register, or the address of a variable. */
  readAny(operand: Operand, type: string): Code {
    if (operand.kind !== 'name') return this.read(operand, type);
    const special = specialRegisters.get(operand.name);
    if (special) return fits('u32', type) ? special : this.fail(`${operand.name} is .u32`);
    const variable = this.variable(operand.name);
    if (!variable) return this.read(operand, type);
    if (variable.space === 'param' || type === 'f32') this.fail(`cannot take the address of ${operand.name}`);
    return this.read({ kind: 'integer', value: BigInt(variable.address) }, type);
  }

  write(operand: Operand, type: string, value: Code): Code {
    if (operand.kind === 'name' && operand.negated) this.fail('a result cannot be negated');
    const register = this.register(operand, type);
    this.writes.push(register);
    return set(register, reinterpret(value, holderOf(type), register.holder));
  }

  variable(name: string): PlacedVariable | undefined {
    const symbol = this.symbols.find(name);
    return symbol && 'space' in symbol ? symbol : undefined;
  }

  /** The width of a register. Loads, stores and conversions may use one that is wider than their type. */
  widthOf(operand: Operand): number | undefined {
    const symbol = operand.kind === 'name' ? this.symbols.find(operand.name) : undefined;
    return symbol && 'holder' in symbol ? bitsIn(symbol.type) : undefined;
  }

  private register(operand: Operand, type: string): Register {
    if (operand.kind !== 'name') this.fail(`needs a register of type .${type}`);
    const { name, negated } = operand;
    const symbol = this.symbols.find(name);
    if (!symbol) this.fail(`${name} ${specialRegisters.has(name) ? 'needs a mov' : 'is not declared'}`);
    if ('space' in symbol) this.fail(`${name} is not a register`);
    if (!fits(symbol.type, type)) this.fail(`${name} is .${symbol.type}, where .${type} is needed`);
    if (negated && type !== 'pred') this.fail('only a predicate can be negated');
    return symbol;
  }
}
