/** A register, or an immediate number, as PTX spells it. */
export type Operand = string;

/** Floats and integers share the 32-bit registers, so that a bit cast costs nothing. */
const REGISTERS = { pred: '%p', b32: '%r', b64: '%rd' } as const;
export type RegisterKind = keyof typeof REGISTERS;

interface Line {
  readonly text: string;
  /** Set where the line does nothing but write this register. */
  readonly result?: Operand;
}

/** Collects the instructions of one kernel. It computes nothing twice, and drops what nothing reads. */
export class Writer {
  private readonly lines: Line[] = [];
  private readonly counts: Record<RegisterKind, number> = { pred: 0, b32: 0, b64: 0 };
  private labels = 0;
  /** For each open block, the registers that hold the results of instructions. */
  private readonly known = [new Map<string, Operand>()];

  register(kind: RegisterKind = 'b32'): Operand {
    return `${REGISTERS[kind]}${this.counts[kind]++}`;
  }

  /** The result of an instruction that depends on its operands alone, none of which may change while in use. */
  compute(kind: RegisterKind, opcode: string, ...operands: (Operand | number)[]): Operand {
    const key = `${opcode} ${operands}`;
    const found = this.known.findLast((block) => block.has(key))?.get(key);
    if (found) return found;
    const result = this.read(kind, opcode, ...operands);
    this.known[this.known.length - 1].set(key, result);
    return result;
  }

  word(opcode: string, ...operands: (Operand | number)[]): Operand {
    return this.compute('b32', opcode, ...operands);
  }

  predicate(opcode: string, ...operands: (Operand | number)[]): Operand {
    return this.compute('pred', opcode, ...operands);
  }

  /** The result of an instruction that may give another the next time, such as a load. */
  read(kind: RegisterKind, opcode: string, ...operands: (Operand | number)[]): Operand {
    const result = this.register(kind);
    this.lines.push({ text: `  ${opcode} ${[result, ...operands].join(', ')};`, result });
    return result;
  }

  /** An instruction that is always kept. */
  perform(opcode: string, ...operands: (Operand | number)[]): undefined {
    this.lines.push({ text: `  ${opcode} ${operands.join(', ')};` });
  }

  label(): string {
    return `$L${this.labels++}`;
  }

  place(label: string): void {
    this.lines.push({ text: `${label}:` });
  }

  /** Code that may be skipped: nothing after it can count on what it computes. */
  block(body: () => void): void {
    this.known.push(new Map());
    body();
    this.known.pop();
  }

  /** The declarations of the registers, and then the instructions. */
  finish(): string[] {
    const used = new Set<Operand>();
    const kept: string[] = [];
    for (const { text, result } of this.lines.toReversed()) {
      if (result !== undefined && !used.has(result)) continue;
      for (const name of text.match(/%\w+/g) ?? []) used.add(name);
      kept.push(text);
    }
    const kinds = (Object.keys(REGISTERS) as RegisterKind[]).filter((kind) => this.counts[kind] > 0);
    return [
      ...kinds.map((kind) => `  .reg .${kind} ${REGISTERS[kind]}<${this.counts[kind]}>;`),
      ...kept.reverse(),
    ];
  }
}
