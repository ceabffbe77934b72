// From a kernel for workgroups to a module of PTX.
import type { Block, Loop, Statement, Value } from '@isotensor/kernels';
import type { WorkgroupSource } from '@isotensor/kernels/gpu';
import { INSTRUCTIONS } from './instructions';
import { OPERATIONS } from './operations';
import { type Parameter, type Rule, SUFFIX, Translation } from './translation';

export interface Ptx {
  /** It alone decides the two below. */
  readonly text: string;
  readonly entry: string;
  /** Those that the code reads, in the order of the entry. */
  readonly parameters: readonly Parameter[];
}

const RULES: Record<string, Rule | undefined> = { ...OPERATIONS, ...INSTRUCTIONS };

function emitValue(to: Translation, value: Value): void {
  const rule = RULES[value.op];
  if (!rule) throw new Error(`The kernel '${to.source.name}' uses '${value.op}', which CUDA does not have.`);
  const result = rule(to, value);
  if (result) to.results.set(value, result);
}

function emitBranch(to: Translation, { condition, body, otherwise }: Statement & { kind: 'when' }): void {
  const [skipped, end] = [to.label(), to.label()];
  to.perform(`@!${to.operand(condition)} bra`, skipped);
  emitBlock(to, body);
  if (otherwise) to.perform('bra', end);
  to.place(skipped);
  if (!otherwise) return;
  emitBlock(to, otherwise);
  to.place(end);
}

/** Tested before the first turn and after each one, which is the form that `ptxas` unrolls. */
function emitLoop(to: Translation, { counter, start, end, step, body }: Loop): void {
  const [top, done] = [to.label(), to.label()];
  const [count, limit] = [to.register(), to.operand(end)];
  to.results.set(counter, count);
  to.perform('mov.s32', count, to.operand(start));
  to.perform(`@${to.read('pred', 'setp.ge.s32', count, limit)} bra`, done);
  to.place(top);
  emitBlock(to, body);
  to.perform('add.s32', count, count, step);
  to.perform(`@${to.read('pred', 'setp.lt.s32', count, limit)} bra`, top);
  to.place(done);
}

function emitBlock(to: Translation, { statements }: Block): void {
  to.block(() => {
    for (const statement of statements) {
      if (statement.kind === 'value') emitValue(to, statement.value);
      else if (statement.kind === 'when') emitBranch(to, statement);
      else if (statement.kind === 'loop') emitLoop(to, statement);
      else {
        const { register, value } = statement;
        to.perform(`mov.${SUFFIX[register.type]}`, to.local(register), to.operand(value));
      }
    }
  });
}

/** The PTX of a kernel for a device of this compute capability, such as 86. */
export function emitPtx(source: WorkgroupSource, capability: number): Ptx {
  // The driver compiles these two for every later device.
  const to = new Translation(source, capability >= 80 ? 80 : 70);
  emitBlock(to, source.body);
  const code = to.finish().join('\n');
  const parameters = [...to.parameters.values()].filter(({ name }) => code.includes(`[${name}]`));
  // The name is what NVIDIA's profilers show.
  const entry = `isotensor_${source.name.replace(/\W/g, '_')}`;
  const text = [
    '.version 7.0',
    `.target sm_${to.target}`,
    '.address_size 64',
    `.visible .entry ${entry}(`,
    parameters.map(({ name, type }) => `  .param .${type} ${name}`).join(',\n'),
    // Told the size of a group, ptxas spills registers to fit one more group on a multiprocessor.
    ')',
    '{',
    ...source.shared.map(({ size }, i) => `  .shared .align 16 .b8 shared${i}[${size * 4}];`),
    code,
    '  ret;',
    '}\n',
  ].join('\n');
  return { text, entry, parameters };
}
