import type { Block, Loop, Register, Statement, Value } from '@isotensor/kernels';
import { pruned } from '@isotensor/kernels/gpu';
import type { TexelSource } from '../texels/source';
import { bitsOf, hex } from './comparisons';
import { FUNCTIONS, PRELUDE } from './functions';
import {
  type Dialect,
  INSTRUCTIONS,
  opaque,
  OPERATIONS,
  type Rule,
  SAMPLERS,
  WHOLE_TEXEL,
} from './operations';

/**
 * A fragment shader, and what it takes of its kernel. Its uniform `words` holds a zero, the number of fragments,
 * the log of the target's width, what describes each of its `buffers`, and then its `args`.
 */
export interface Shader {
  readonly text: string;
  readonly buffers: readonly number[];
  readonly args: readonly number[];
}

export const HEADER_WORDS = 3;

/** One triangle that covers the viewport. */
export const VERTEX_SHADER = `#version 300 es
void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}`;

const RULES: Partial<Record<string, Rule>> = { ...OPERATIONS, ...INSTRUCTIONS };

const word = (index: number): string => `uint(words[${index >> 2}].${'xyzw'[index & 3]})`;

function typeOf({ type, vector }: Value | Register): string {
  return type === 'bool' ? (vector ? 'bvec4' : 'bool') : vector ? 'uvec4' : 'uint';
}

/** Names go by first use, so that kernels that differ only in what they leave unused have one text. */
class Writer {
  /** By the kernel's number for it, the type of each sampler. */
  readonly samplers = new Map<number, string>();
  readonly args: number[] = [];
  readonly constants = new Map<number, string>();
  loops = 0;
  private readonly names = new Map<Value | Register, string>();
  private count = 0;

  constructor(
    private readonly name: string,
    private readonly dialect: Dialect,
    private readonly copies: number,
  ) {}

  block({ statements }: Block): string {
    return statements.map((statement) => this.statement(statement)).join('');
  }

  nameOf(value: Value): string {
    if (value.op !== 'constant') return this.names.get(value) as string;
    const number = value.immediate as number;
    if (value.type === 'bool') return number ? 'true' : 'false';
    if (value.type !== 'float32') return `${number >>> 0}u`;
    // In a variable, a float is not turned into decimal text by the browser's translator, and back.
    const bits = bitsOf(number);
    if (!this.constants.has(bits)) this.constants.set(bits, `k${this.constants.size}`);
    return this.constants.get(bits) as string;
  }

  private declare(item: Value | Register): string {
    const name = `v${this.count++}`;
    this.names.set(item, name);
    return `${typeOf(item)} ${name}`;
  }

  private statement(statement: Statement): string {
    if (statement.kind === 'value') return this.value(statement.value);
    if (statement.kind === 'assign') {
      const { register, value } = statement;
      const code =
        register.vector && !value.vector ? `${typeOf(register)}(${this.nameOf(value)})` : this.nameOf(value);
      return `${this.names.get(register) ?? this.declare(register)} = ${code};\n`;
    }
    if (statement.kind === 'when') {
      const { condition, body, otherwise } = statement;
      const first = `if (${this.nameOf(condition)}) {\n${this.block(body)}}`;
      return otherwise ? `${first} else {\n${this.block(otherwise)}}\n` : `${first}\n`;
    }
    return this.loop(statement);
  }

  private loop({ counter, start, end, step, body }: Loop): string {
    const number = this.loops++;
    const i = `i${number}`;
    const goesOn = `${i} < int(${this.nameOf(end)})`;
    let turn = `${this.declare(counter)} = uint(${i});\n${this.block(body)}${i} += ${step};\n`;
    const isInnermost = this.loops === number + 1;
    if (isInnermost && this.copies > 1) turn = `if (${goesOn}) {\n${turn}}\n`.repeat(this.copies);
    const check = this.dialect.cutsLoops ? `wasCut = wasCut || ${goesOn};\n` : '';
    return `int ${i} = int(${this.nameOf(start)});\nwhile (${goesOn}) {\n${turn}}\n${check}`;
  }

  private value(value: Value): string {
    const { op, immediate } = value;
    if (op === 'argument' || op === 'bitcast') {
      const index = immediate as number;
      if (op === 'argument' && !this.args.includes(index)) this.args.push(index);
      this.names.set(value, op === 'argument' ? `a${this.args.indexOf(index)}` : this.nameOf(value.args[0]));
      return '';
    }
    const code = op === 'read' ? this.names.get(immediate as Register) : this.expression(value);
    return `${this.declare(value)} = ${code};\n`;
  }

  private expression(value: Value): string {
    const { op, type, args, vector } = value;
    const rule = RULES[op];
    if (!rule) throw new Error(`The kernel ${this.name} uses ${op}, which WebGL does not have.`);
    const operands = args.map((arg) => this.nameOf(arg));
    const sampler = SAMPLERS[op];
    if (sampler) {
      this.samplers.set(value.immediate as number, sampler);
      const unit = [...this.samplers.keys()].indexOf(value.immediate as number);
      return rule(operands, { ...value, immediate: unit } as Value, this.dialect);
    }
    if (!vector || op in INSTRUCTIONS || (type !== 'bool' && WHOLE_TEXEL.has(op))) {
      // GLSL ES 3.0 is not clear on operators for bits with a scalar to the left of a vector.
      const widen = vector && !args[0].vector && WHOLE_TEXEL.has(op);
      return rule(widen ? operands.with(0, `uvec4(${operands[0]})`) : operands, value, this.dialect);
    }
    const inLane = (lane: string): string[] =>
      operands.map((name, i) => (args[i].vector ? `${name}.${lane}` : name));
    return `${typeOf(value)}(${[...'xyzw'].map((lane) => rule(inLane(lane), value, this.dialect)).join(', ')})`;
  }
}

/** A compiler would take `x * 0` for 0 and `x + 0` for `x`, and may take infinity and NaN for anything. */
function constantCode(bits: number): string {
  const isSpecial = [0, 0xff].includes((bits >> 23) & 0xff);
  return isSpecial ? opaque(hex(bits)) : hex(bits);
}

export function emitShader(source: TexelSource, dialect: Dialect): Shader {
  const { name, body, results, writesFloats, copies = 1 } = source;
  const writer = new Writer(name, dialect, copies);
  const code = writer.block(pruned(body, (value) => results.includes(value)));
  const mayBeCut = dialect.cutsLoops && writer.loops > 0;
  const stores = results.map((result, i) => {
    // What a loop that was cut short leaves must not pass for a number. These bits are a NaN.
    const bits = `${mayBeCut ? 'wasCut ? uvec4(0xffffffffu) : ' : ''}uvec4(${writer.nameOf(result)})`;
    return `target${i} = ${writesFloats ? `F(${bits})` : bits};`;
  });
  const { samplers, args, constants, loops } = writer;
  const described = [...samplers.keys()].flatMap((_, unit) =>
    dialect.addressing.words.map((name) => name + unit),
  );
  const firstArg = HEADER_WORDS + described.length;
  const lines = [
    '#version 300 es',
    'precision highp float;',
    'precision highp int;',
    PRELUDE,
    `uniform ivec4 words[${Math.ceil((firstArg + args.length) / 4)}];`,
    ...[...samplers.values()].map((type, unit) => `uniform highp ${type} buffer${unit};`),
    ...results.map((_, i) => `layout(location = ${i}) out ${writesFloats ? 'vec4' : 'uvec4'} target${i};`),
    ...Object.keys(FUNCTIONS).flatMap((callee) => (code.includes(`${callee}(`) ? [FUNCTIONS[callee]] : [])),
    'void main() {',
    `uint zero = ${word(0)};`,
    `uint fragment = (uint(int(gl_FragCoord.y)) << ${word(2)}) + uint(int(gl_FragCoord.x));`,
    // The last row has fragments to spare. What they compute is harmless, unless it is the length of a loop.
    // llvmpipe compiles a shader twice unless it may discard.
    dialect.cutsLoops || loops > 0
      ? `if (fragment >= ${word(1)}) ${dialect.cutsLoops ? 'discard' : 'return'};`
      : '',
    mayBeCut ? 'bool wasCut = false;' : '',
    ...described.map((name, i) => `uint ${name} = ${word(HEADER_WORDS + i)};`),
    ...args.map((_, i) => `uint a${i} = ${word(firstArg + i)};`),
    ...[...constants].map(([bits, constant]) => `uint ${constant} = ${constantCode(bits)};`),
    code,
    ...stores,
    '}',
  ];
  return { text: lines.join('\n'), buffers: [...samplers.keys()], args };
}
