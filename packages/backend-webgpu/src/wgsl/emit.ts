// From a traced kernel to WGSL. The kernel's name is left out, so that kernels that do the same share a shader.
import type { Block, Register, Statement, Value } from '@isotensor/kernels';
import type { WorkgroupSource } from '@isotensor/kernels/gpu';
import { arraysOf } from './arrays';
import { withFunctions } from './functions';
import { opaque, OPERATIONS, type Rule, TYPES } from './operations';

/** The words that come before a kernel's own arguments: a zero, and the number of the dispatch's first group. */
export const HEADER_WORDS = 2;

function literal({ type, immediate }: Value): string {
  const number = immediate as number;
  if (type === 'bool') return `${number !== 0}`;
  if (type !== 'float32') return `${TYPES[type]}(${number})`;
  if (Math.abs(number) >= 2 ** -126 && Math.abs(number) < Infinity) return `f32(${number.toExponential()})`;
  // WGSL has no NaN or infinity, and a compiler that saw a zero would drop the `x` of `x * 0`.
  return opaque(`${new Uint32Array(Float32Array.of(number).buffer)[0]}u`);
}

export function emitWgsl(source: WorkgroupSource): string {
  const arrays = arraysOf(source);
  const names = new Map<Value | Register, string>();
  // Named by `let`, a constant is no constant expression, which WGSL rejects if it overflows or divides by zero.
  const constants = new Map<string, string>();

  function declare(item: Value | Register): string {
    const name = `v${names.size}`;
    names.set(item, name);
    return name;
  }

  function nameOf(value: Value): string {
    if (value.op !== 'constant') return names.get(value) as string;
    const code = literal(value);
    if (!constants.has(code)) constants.set(code, `k${constants.size}`);
    return constants.get(code) as string;
  }

  const expressions: Record<string, Rule | undefined> = {
    ...OPERATIONS,
    argument: (_, { immediate }) => `args.a${immediate}`,
    read: (_, { immediate }) => names.get(immediate as Register) as string,
    load: arrays.load,
    'gpu.loadQuad': arrays.load,
    'gpu.loadShared': arrays.load,
    'gpu.thread': () => 'i32(thread)',
    'gpu.group': () => 'i32(group.x) + args.firstGroup',
    'gpu.quad': (operands) => `vec4(${operands})`,
    'gpu.lane': ([quad], { immediate }) => `${quad}[${immediate}]`,
  };
  const effects: Record<string, Rule | undefined> = {
    'gpu.store': arrays.store,
    'gpu.storeShared': arrays.store,
    'gpu.atomicAdd': arrays.atomicAdd,
    'gpu.barrier': () => 'workgroupBarrier();',
  };

  function compute(value: Value): string {
    const rule = effects[value.op] ?? expressions[value.op];
    if (!rule) throw new Error(`The kernel '${source.name}' uses ${value.op}, which WebGPU does not have.`);
    const code = rule(value.args.map(nameOf), value);
    return effects[value.op] ? code : `let ${declare(value)} = ${code};`;
  }

  function statement(each: Statement): string {
    if (each.kind === 'value') return compute(each.value);
    if (each.kind === 'assign')
      return `${names.get(each.register) ?? `var ${declare(each.register)}`} = ${nameOf(each.value)};`;
    if (each.kind === 'when') {
      const branch = `if ${nameOf(each.condition)} {\n${block(each.body)}\n}`;
      return each.otherwise ? `${branch} else {\n${block(each.otherwise)}\n}` : branch;
    }
    const [counter, start, end, step] = [
      declare(each.counter),
      nameOf(each.start),
      nameOf(each.end),
      each.step,
    ];
    if (step === 1)
      return `for (var ${counter} = ${start}; ${counter} < ${end}; ${counter}++) {\n${block(each.body)}\n}`;
    // A browser counts the turns of a loop, to end it by force, unless it is seen to step by one.
    return `let ${counter}n = select(0, (${end} - ${start} - 1) / ${step} + 1, ${start} < ${end});
for (var ${counter}i = 0; ${counter}i < ${counter}n; ${counter}i++) {
let ${counter} = ${start} + ${counter}i * ${step};\n${block(each.body)}\n}`;
  }

  const block = ({ statements }: Block): string => statements.map(statement).join('\n');

  const body = block(source.body);
  const members = source.arguments.map((type, index) => `a${index}: ${TYPES[type]}`);
  return withFunctions(`struct Args { zero: u32, firstGroup: i32, ${members.join(', ')} }
@group(0) @binding(0) var<uniform> args: Args;
${arrays.declarations.join('\n')}
@compute @workgroup_size(${source.threads})
fn main(@builtin(local_invocation_index) thread: u32, @builtin(workgroup_id) group: vec3u) {
let zero = args.zero;
${[...constants].map(([code, name]) => `let ${name} = ${code};`).join('\n')}
${body}
}`);
}
