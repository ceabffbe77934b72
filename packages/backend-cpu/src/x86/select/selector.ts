// Turns values into instructions on demand. Each value has a place in the code, which stays empty unless something
// asks for it, so a comparison that only feeds a branch, or an address that a loop steps along, costs nothing.
import type { Register, Value } from '@isotensor/kernels';
import { Address, type Instruction, type Kind, Label, type Name, type Operand, Reg } from '../machine';
import type { Loops } from './addresses';

/** Instructions in order, with places between them that can still be filled. */
export type Place = (Instruction | Place)[];

export type Rule = (s: Selector, value: Value) => Reg;

/**
 * A float is always in every lane of a vector register, so that there is no scalar float code, and a splat is free.
 * A bool is 0 or 1 in a word, and 0 or all ones in a lane.
 */
export function isInVector({ vector, type, args, op }: Value): boolean {
  if (vector || type === 'float32' || op === 'cpu.lane') return true;
  for (let i = 0; i < args.length; i++) if (args[i].type === 'float32') return true;
  return false;
}

const bits = new DataView(new ArrayBuffer(4));

function bitsOf({ type, immediate }: Value): number {
  if (type !== 'float32') return type === 'bool' ? -(immediate as number) : (immediate as number);
  bits.setFloat32(0, immediate as number);
  return bits.getInt32(0);
}

export class Selector {
  /** Loads the constants. */
  readonly prologue: Place = [];
  place: Place = [];
  readonly constants = new Map<Label, Int32Array>();
  private readonly places = new Map<Value, Place>();
  private readonly scalars = new Map<Value, Reg>();
  private readonly vectors = new Map<Value, Reg>();
  private readonly constantRegs = new Map<number | string, Reg>();
  private readonly locals = new Map<Register, Reg>();

  constructor(
    readonly lanes: number,
    readonly loops: Loops,
    private readonly rules: { readonly scalar: Rule; readonly vector: Rule },
  ) {}

  get hasMasks(): boolean {
    return this.lanes === 16;
  }

  emit(name: Name, ...operands: Operand[]): void {
    this.place.push({ name, operands });
  }

  make(kind: Kind, name: Name, a: Operand, b?: Operand, c?: Operand): Reg {
    const result = new Reg(kind);
    const operands = c !== undefined ? [result, a, b, c] : b !== undefined ? [result, a, b] : [result, a];
    this.place.push({ name, operands: operands as Operand[] });
    return result;
  }

  /** An instruction that gives a word. */
  w(name: Name, a: Operand, b?: Operand): Reg {
    return this.make('word', name, a, b);
  }

  /** An instruction that gives a vector. */
  v(name: Name, a: Operand, b?: Operand, c?: Operand): Reg {
    return this.make('vector', name, a, b, c);
  }

  /** Leaves room here, and for this value if one is given. */
  reserve(value?: Value): Place {
    const place: Place = [];
    this.place.push(place);
    if (value) this.places.set(value, place);
    return place;
  }

  /** Adds what `fill` emits to an earlier place. */
  at<T>(place: Place, fill: () => T): T {
    const current = this.place;
    this.place = place;
    const result = fill();
    this.place = current;
    return result;
  }

  scalar(value: Value): Reg {
    if (value.op === 'constant') return this.w('mov.imm', value.immediate as number);
    return this.scalars.get(value) ?? this.compute(this.scalars, value, this.makeScalar);
  }

  vector(value: Value): Reg {
    if (value.op === 'constant') return this.constant(bitsOf(value));
    return this.vectors.get(value) ?? this.compute(this.vectors, value, this.makeVector);
  }

  splat(word: Reg): Reg {
    return this.v('vbroadcastss', this.v('vmovd.in', word));
  }

  /** A vector of these bits in every lane, or of those that a function gives for each. */
  constant(lane: number | ((index: number) => number)): Reg {
    const lanes = typeof lane === 'number' ? undefined : new Int32Array(this.lanes).map((_, i) => lane(i));
    const key = lanes ? lanes.join() : (lane as number) | 0;
    let reg = this.constantRegs.get(key);
    if (!reg) {
      const label = new Label();
      this.constants.set(label, lanes ?? new Int32Array(this.lanes).fill(key as number));
      reg = this.at(this.prologue, () => this.fromHome('vector', new Address(label)));
      this.constantRegs.set(key, reg);
    }
    return reg;
  }

  /** A register for what memory holds throughout the routine. */
  fromHome(kind: 'word' | 'vector', home: Address): Reg {
    const reg = this.make(kind, kind === 'word' ? 'mov' : 'vmovups', home);
    reg.home = home;
    return reg;
  }

  local(register: Register): Reg {
    let reg = this.locals.get(register);
    if (!reg)
      this.locals.set(
        register,
        (reg = new Reg(register.vector || register.type === 'float32' ? 'vector' : 'word')),
      );
    return reg;
  }

  /** Computes a value in its own place, and remembers its register. */
  private compute(known: Map<Value, Reg>, value: Value, make: (this: Selector, value: Value) => Reg): Reg {
    const current = this.place;
    this.place = this.places.get(value) as Place;
    const reg = make.call(this, value);
    this.place = current;
    known.set(value, reg);
    return reg;
  }

  private makeScalar(value: Value): Reg {
    if (!isInVector(value)) return this.rules.scalar(this, value);
    const word = this.w('vmovd.out', this.vector(value));
    return value.type === 'bool' ? this.w('neg', word) : word;
  }

  private makeVector(value: Value): Reg {
    if (isInVector(value)) return this.rules.vector(this, value);
    const word = this.scalar(value);
    return this.splat(value.type === 'bool' ? this.w('neg', word) : word);
  }
}
