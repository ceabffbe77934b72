// Machine code before it is bytes: x86 instructions over as many registers as they like.
import type { Lifetime } from './lifetimes';
import { type Mnemonic, OPCODES } from './opcodes';

/** A `word` is 32 bits with zeros above, and so can be added to a `pointer`. */
export type Kind = 'word' | 'pointer' | 'vector' | 'mask';

export class Reg {
  /** Memory that holds its value from the start, so that spilling it costs no store. */
  home: Address | undefined = undefined;
  lifetime: Lifetime | undefined = undefined;
  readonly isFixed: boolean;

  constructor(
    readonly kind: Kind,
    /** The real register, once it has one. */
    public number = -1,
  ) {
    this.isFixed = number >= 0;
  }
}

export class Label {
  /** Where it lies, once the code has been assembled. */
  offset = -1;
}

/** `base + index · scale + offset`. A base that is a label is reached from the instruction pointer. */
export class Address {
  constructor(
    readonly base: Reg | Label,
    readonly offset = 0,
    readonly index?: Reg,
    readonly scale = 1,
  ) {}
}

export type Operand = Reg | Address | Label | number;

/** Beside real instructions: a label; and `d = a · b + c`, whose form depends on the registers that it gets. */
export type Name = Mnemonic | 'label' | 'fma';

/** Until it has its registers, a `tied` instruction takes the old value of its result as a second operand. */
export interface Instruction {
  readonly name: Name;
  readonly operands: Operand[];
}

export const roleOf = (name: Name): 'def' | 'tied' | 'use' =>
  name === 'label' ? 'use' : name === 'fma' ? 'def' : OPCODES[name].role;

export const MOVE = { word: 'mov', pointer: 'mov.64', vector: 'vmovups' } as Record<Kind, Mnemonic>;
export const STORE = { word: 'mov.store', pointer: 'mov.store64', vector: 'vmovups.store' } as Record<
  Kind,
  Mnemonic
>;

export const isMove = ({ name, operands }: Instruction): boolean =>
  operands[0] instanceof Reg && name === MOVE[operands[0].kind] && operands[1] instanceof Reg;

/** rax and rdx are kept free for divisions and flags, and k1 is the only mask. None outlives one operation. */
export const [RAX, RDX] = [new Reg('word', 0), new Reg('word', 2)];
export const K1 = new Reg('mask', 1);
export const RSP = new Reg('pointer', 4);
/** Where the WebAssembly memory begins. */
export const HEAP = new Reg('pointer', 15);

export const SIGN_BIT = -(2 ** 31);

/** The start of a routine's frame. Its spilled registers follow. */
export const FRAME = { callerStack: 0, parameters: 8, scratch: 64, bytes: 192 };

export interface Program {
  instructions: Instruction[];
  /** Vectors that follow the code. */
  readonly constants: ReadonlyMap<Label, Int32Array>;
}
