// From a traced kernel to WGSL. The kernel's name is left out, so that kernels that do the same share a shader.
import type { Block, Loop, Register, Statement, Value } from '@isotensor/kernels';
import type { WorkgroupSource } from '@isotensor/kernels/gpu';
import { arraysOf } from './arrays';
import { opaque } from './floats';
import { ruleOf } from './operations';
import { type Rule, TYPES } from './rule';

/** The words that come before a kernel's own arguments: a zero, and the number of the dispatch's first group. */
export const HEADER_WORDS = 2;

function literal({ type, immediate }: Value): string {
  const number = immediate as number;
  if (type === 'bool') return `${number !== 0}`;
  if (type !== 'float32') return `${TYPES[type]}(${number})`;
  if (Math.abs(number) >= 2 ** -126 && Math.abs(number) < Infinity) return `f32(${number.toExponential()})`;
  // WGSL has no NaN or infinity, and a compiler that saw a zero would drop the `x` of `x * 0`.
  return opaque(`i32(${new Int32Array(Float32Array.of(number).buffer)[0]})`);
}

export function emitWgsl(source: WorkgroupSource): string {
  const arrays = arraysOf(source);
  const lines: string[] = [];
  const names = new Map<Value | Register, string>();
  /** The expressions that have a name in the open block. */
  let inScope = new Map<string, string>();
  let count = 0;

  function declare(keyword: 'let' | 'var', code: string): string {
    lines.push(`${keyword} v${count} = ${code};`);
    return `v${count++}`;
  }

  function name(code: string): string {
    if (!inScope.has(code)) inScope.set(code, declare('let', code));
    return inScope.get(code) as string;
  }

  // Named by `let`, a constant is no constant expression, which WGSL rejects if it overflows or divides by zero.
  const nameOf = (value: Value): string =>
    value.op === 'constant' ? name(literal(value)) : (names.get(value) as string);

  const reads: Record<string, Rule | undefined> = {
    read: (_, { immediate }) => names.get(immediate as Register) as string,
    load: arrays.load,
    'gpu.loadQuad': arrays.load,
    'gpu.loadShared': arrays.load,
  };
  const effects: Record<string, Rule | undefined> = {
    'gpu.store': arrays.store,
    'gpu.storeShared': arrays.store,
    'gpu.atomicAdd': arrays.atomicAdd,
    'gpu.barrier': () => 'workgroupBarrier();',
  };

  function compute(value: Value): void {
    const rule = effects[value.op] ?? reads[value.op] ?? ruleOf(value);
    if (!rule) throw new Error(`The kernel '${source.name}' uses ${value.op}, which WebGPU does not have.`);
    const code = rule(value.args.map(nameOf), value, name);
    if (effects[value.op]) lines.push(code);
    else names.set(value, reads[value.op] ? declare('let', code) : name(code));
  }

  /** A browser counts the turns of a loop, to end it by force, unless it is seen to step by one. */
  function loop({ counter, start, end, step, body }: Loop): void {
    const [first, last, turn] = [nameOf(start), nameOf(end), `t${count++}`];
    const turns = `select(0, ((${last} - ${first} - 1) / ${step}) + 1, ${first} < ${last})`;
    const [from, to] = step === 1 ? [first, last] : ['0', name(turns)];
    block(`for (var ${turn} = ${from}; ${turn} < ${to}; ${turn}++)`, body, () =>
      names.set(counter, declare('let', step === 1 ? turn : `${first} + ${turn} * ${step}`)),
    );
  }

  function statement(each: Statement): void {
    if (each.kind === 'value') compute(each.value);
    else if (each.kind === 'loop') loop(each);
    else if (each.kind === 'when') {
      block(`if ${nameOf(each.condition)}`, each.body);
      if (each.otherwise) block('else', each.otherwise);
    } else if (names.has(each.register)) lines.push(`${names.get(each.register)} = ${nameOf(each.value)};`);
    else names.set(each.register, declare('var', nameOf(each.value)));
  }

  function block(head: string, { statements }: Block, begin?: () => void): void {
    const outer = inScope;
    inScope = new Map(outer);
    lines.push(`${head} {`);
    begin?.();
    statements.forEach(statement);
    lines.push('}');
    inScope = outer;
  }

  const members = source.arguments.map((type, index) => `a${index}: ${TYPES[type]}`);
  const head = `struct Args { zero: i32, firstGroup: i32, ${members.join(', ')} }
@group(0) @binding(0) var<uniform> args: Args;
${arrays.declarations.join('\n')}
@compute @workgroup_size(${source.threads})
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u)`;
  block(head, source.body, () => lines.push('let zero = args.zero;'));
  return lines.join('\n');
}
