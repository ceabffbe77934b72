// From instructions with real registers to bytes.
import { Address, type Instruction, Label, type Operand, type Program, Reg } from './machine';
import { type Opcode, OPCODES } from './opcodes';

const PREFIXES = [0, 0x66, 0xf3, 0xf2];
const ESCAPES = [[], [0x0f], [0x0f, 0x38], [0x0f, 0x3a]];
const BREAKPOINT = 0xcc;

const numberOf = (operand: Operand | undefined): number => (operand instanceof Reg ? operand.number : 0);
const bit = (number: number, place: number): number => (number >> place) & 1;

class Assembler {
  readonly bytes: number[] = [];
  /** Distances that are filled in at the end. Each counts from the end of its instruction. */
  private readonly distances: { at: number; from: number; label: Label }[] = [];

  constructor(private readonly lanes: number) {}

  add({ name, operands }: Instruction): void {
    if (name === 'label') {
      (operands[0] as Label).offset = this.bytes.length;
      return;
    }
    const opcode: Opcode = OPCODES[name as keyof typeof OPCODES];
    const { slots } = opcode;
    let reg = opcode.extension ?? 0;
    let v = 0;
    let rm: Operand | undefined;
    let code = opcode.code;
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      if (slot === 'r') reg = numberOf(operands[i]);
      else if (slot === 'v') v = numberOf(operands[i]);
      else if (slot === 'm' || slot === 'o') rm = operands[i];
      if (slot === 'o') code += numberOf(rm) & 7;
    }
    const known = this.distances.length;
    const scale = this.prefixes(opcode, reg, v, rm);
    this.bytes.push(code);
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i];
      if (slot === 'm') this.modRM(reg, rm as Reg | Address, scale);
      else if (slot === 'b') this.bytes.push((operands[i] as number) & 255);
      else if (slot === 'x') this.bytes.push(numberOf(operands[i]) << 4);
      else if (slot === 'd') this.word(operands[i] as number);
      else if (slot === 'j') this.distanceTo(operands[i] as Label);
    }
    if (this.distances.length > known) this.distances[known].from = this.bytes.length;
  }

  word(number: number): void {
    this.bytes.push(number & 255, (number >> 8) & 255, (number >> 16) & 255, number >>> 24);
  }

  finish(): Uint8Array {
    const code = new Uint8Array(this.bytes);
    const view = new DataView(code.buffer);
    for (const { at, from, label } of this.distances) view.setInt32(at, label.offset - from, true);
    return code;
  }

  /** All that comes before the opcode. It returns the unit of a one-byte displacement. */
  private prefixes(opcode: Opcode, reg: number, v: number, rm: Operand | undefined): number {
    const { encoding, prefix, map } = opcode;
    const base = numberOf(rm instanceof Address ? rm.base : rm);
    const index = rm instanceof Address ? numberOf(rm.index) : 0;
    const wide = Number(opcode.wide ?? false);
    const isEvex = encoding === 'vector' && this.lanes === 16;
    // In EVEX, X is the fifth bit of a register in r/m.
    const x = isEvex && rm instanceof Reg ? bit(base, 4) : bit(index, 3);
    const extensions = (bit(reg, 3) << 2) | (x << 1) | bit(base, 3);
    if (encoding === 'legacy') {
      if (prefix) this.bytes.push(PREFIXES[prefix]);
      if (wide || extensions) this.bytes.push(0x40 | (wide << 3) | extensions);
      if (map) this.bytes.push(...ESCAPES[map]);
    } else if (isEvex) {
      const high = bit(v, 4) | bit(index, 4);
      this.bytes.push(
        0x62,
        ((extensions ^ 7) << 5) | ((bit(reg, 4) ^ 1) << 4) | map,
        (wide << 7) | ((~v & 15) << 3) | 4 | prefix,
        ((opcode.length ?? 2) << 5) | ((high ^ 1) << 3) | Number(opcode.isMasked ?? false),
      );
      return opcode.isElement ? 4 : 64;
    } else {
      const last = ((~v & 15) << 3) | ((opcode.length ?? 1) << 2) | prefix;
      if (map === 1 && (extensions & 3) === 0) this.bytes.push(0xc5, ((bit(reg, 3) ^ 1) << 7) | last);
      else this.bytes.push(0xc4, ((extensions ^ 7) << 5) | map, last);
    }
    return 1;
  }

  private modRM(reg: number, rm: Reg | Address, unit: number): void {
    if (rm instanceof Reg) return this.fields(3, reg, rm.number);
    const { base, index, scale, offset } = rm;
    if (base instanceof Label) {
      this.fields(0, reg, 5);
      return this.distanceTo(base);
    }
    // A base of rbp or r13 must have a displacement, and one of rsp or r12 a SIB byte.
    const short = offset / unit;
    const isShort = Number.isInteger(short) && short >= -128 && short < 128;
    const mode = offset === 0 && (base.number & 7) !== 5 ? 0 : isShort ? 1 : 2;
    if (index || (base.number & 7) === 4) {
      this.fields(mode, reg, 4);
      this.fields(Math.log2(scale), index?.number ?? 4, base.number);
    } else this.fields(mode, reg, base.number);
    if (mode === 1) this.bytes.push(short & 255);
    else if (mode === 2) this.word(offset);
  }

  /** A ModRM or a SIB byte. */
  private fields(high: number, middle: number, low: number): void {
    this.bytes.push((high << 6) | ((middle & 7) << 3) | (low & 7));
  }

  private distanceTo(label: Label): void {
    this.distances.push({ at: this.bytes.length, from: 0, label });
    this.word(0);
  }
}

export function assemble({ instructions, constants }: Program, lanes: number): Uint8Array {
  const assembler = new Assembler(lanes);
  const { bytes } = assembler;
  instructions.forEach((instruction) => assembler.add(instruction));
  while (bytes.length % (4 * lanes) !== 0) bytes.push(BREAKPOINT);
  for (const [label, words] of constants) {
    label.offset = bytes.length;
    words.forEach((word) => assembler.word(word));
  }
  return assembler.finish();
}
