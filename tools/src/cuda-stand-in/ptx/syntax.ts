export type Operand =
  | { readonly kind: 'name'; readonly name: string; readonly negated: boolean }
  | { readonly kind: 'integer'; readonly value: bigint }
  | { readonly kind: 'float'; readonly bits: number }
  | { readonly kind: 'address'; readonly base: string; readonly offset: number }
  /** `{a, b}` is a vector, and `a|b` a pair. */
  | { readonly kind: 'vector' | 'pair'; readonly parts: readonly Operand[] };

export interface Variable {
  readonly kind: 'variable';
  readonly space: 'param' | 'shared' | 'local';
  readonly name: string;
  readonly alignment: number;
  /** Undefined for dynamic shared memory, whose size comes with the launch. */
  readonly bytes: number | undefined;
  readonly line: number;
}

export interface Registers {
  readonly kind: 'registers';
  readonly type: string;
  readonly name: string;
  /** `%r<3>` declares `%r0`, `%r1` and `%r2`. */
  readonly count: number | undefined;
  readonly line: number;
}

export interface Instruction {
  readonly kind: 'instruction';
  /** The opcode with its modifiers and types, such as `ld.global.v4.f32`. */
  readonly mnemonic: string;
  readonly guard: Operand | undefined;
  readonly operands: readonly Operand[];
  readonly line: number;
}

export type Statement =
  | Variable
  | Registers
  | Instruction
  | { readonly kind: 'label'; readonly name: string; readonly line: number }
  | { readonly kind: 'open' | 'close'; readonly line: number };

export interface Entry {
  readonly name: string;
  readonly parameters: readonly Variable[];
  /** The numbers after `.maxntid`, `.reqntid` and their kin, by directive. */
  readonly tuning: Readonly<Record<string, readonly number[]>>;
  readonly body: readonly Statement[];
  readonly line: number;
}

export interface PtxModule {
  /** Ten times the major version plus the minor: 70 for PTX 7.0. */
  readonly version: number;
  /** 80 for `sm_80`. */
  readonly target: number;
  readonly variables: readonly Variable[];
  readonly entries: readonly Entry[];
}

/** PTX that is wrong, or that the stand-in does not know. */
export class PtxError extends Error {
  constructor(line: number, problem: string) {
    super(`line ${line}: ${problem}`);
  }
}
