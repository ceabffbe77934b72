import { constantOf, type Register, type ScalarType, type Value } from '@isotensor/kernels';
import type { WorkgroupSource } from '@isotensor/kernels/gpu';
import { type Operand, type RegisterKind, Writer } from './writer';

/** What a kernel is given: a buffer's address, an argument, or a number that the host derives from an argument. */
export interface Parameter {
  readonly name: string;
  readonly type: 'u64' | 's32' | 'f32';
  /** Of the buffer, or of the argument. */
  readonly index: number;
  readonly derive?: (argument: number) => number;
}

/** The PTX type in which a value is computed. */
export const SUFFIX = { float32: 'f32', int32: 's32', uint32: 'u32', bool: 'pred' } as const;

export const kindOf = (type: ScalarType): RegisterKind => (type === 'bool' ? 'pred' : 'b32');

/** A rule gives the register of its result, four for a quad, or nothing. */
export type Rule = (to: Translation, value: Value) => Operand | Operand[] | undefined;

const FLOAT = new Float32Array(1);
const FLOAT_BITS = new Uint32Array(FLOAT.buffer);

function floatLiteral(number: number): Operand {
  FLOAT[0] = number;
  return `0f${FLOAT_BITS[0].toString(16).toUpperCase().padStart(8, '0')}`;
}

/** One kernel on its way to PTX: its instructions so far, and where each of its values is. */
export class Translation extends Writer {
  readonly parameters = new Map<string, Parameter>();
  readonly results = new Map<Value, Operand | Operand[]>();
  private readonly locals = new Map<Register, Operand>();

  /** `target` is the compute capability, as in `sm_80`. */
  constructor(
    readonly source: WorkgroupSource,
    readonly target: number,
  ) {
    super();
  }

  operand(value: Value): Operand {
    const number = constantOf(value);
    if (number === undefined) return this.results.get(value) as Operand;
    if (value.type === 'bool') return this.predicate('mov.pred', -number);
    return value.type === 'float32' ? floatLiteral(number) : String(number);
  }

  operands({ args }: Value): Operand[] {
    return args.map((arg) => this.operand(arg));
  }

  /** As `operand`, for the places that take no immediate. */
  inRegister(value: Value): Operand {
    const operand = this.operand(value);
    return operand.startsWith('%') ? operand : this.word(`mov.${SUFFIX[value.type]}`, operand);
  }

  quad(value: Value): Operand[] {
    return this.results.get(value) as Operand[];
  }

  local(register: Register): Operand {
    let name = this.locals.get(register);
    if (!name) this.locals.set(register, (name = this.register(kindOf(register.type))));
    return name;
  }

  parameter(parameter: Parameter): Operand {
    const { name, type } = parameter;
    this.parameters.set(name, parameter);
    return this.compute(type === 'u64' ? 'b64' : 'b32', `ld.param.${type}`, `[${name}]`);
  }
}
