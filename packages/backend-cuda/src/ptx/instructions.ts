// Memory, threads and tensor cores, in PTX.
import type { Value } from '@isotensor/kernels';
import type { GpuInstruction } from '@isotensor/kernels/gpu';
import { globalAddress, sharedAddress } from './address';
import type { Rule, Translation } from './translation';
import type { Operand } from './writer';

/** What only NVIDIA's GPUs have, from sm_80 on. */
export type CudaInstruction =
  /** `(x)`: the nearest number with 10 bits of fraction, which is all that a tensor core reads of a float32. */
  | 'cuda.tf32'
  /** `(a, b0, b1, c)`: this thread's quad of `a · b + c`, which its warp holds as PTX's `m16n8k8` lays it out. */
  | 'cuda.mma';

const vector = (registers: readonly Operand[]): Operand => `{${registers.join(', ')}}`;
const newQuad = (to: Translation): Operand[] => [0, 1, 2, 3].map(() => to.register());

function load(to: Translation, opcode: string, address: Operand, value: Value): Operand | Operand[] {
  if (value.vector) {
    const quad = newQuad(to);
    to.perform(`${opcode}.v4.b32`, vector(quad), address);
    return quad;
  }
  const word = to.read('b32', `${opcode}.b32`, address);
  return value.type === 'bool' ? to.predicate('setp.ne.u32', word, 0) : word;
}

/** What is only read goes through the cache that need not stay coherent. */
const loadGlobal: Rule = (to, value) => {
  const buffer = value.immediate as number;
  const opcode = to.source.buffers[buffer].access === 'read' ? 'ld.global.nc' : 'ld.global';
  return load(to, opcode, globalAddress(to, buffer, value.args[0]), value);
};

/** A value as memory and quads hold it. */
function asWord(to: Translation, value: Value): Operand {
  return value.type === 'bool' ? to.word('selp.u32', 1, 0, to.operand(value)) : to.inRegister(value);
}

function store(opcode: string, addressOf: typeof globalAddress): Rule {
  return (to, { immediate, args: [index, value] }) => {
    const address = addressOf(to, immediate as number, index);
    return value.vector
      ? to.perform(`${opcode}.v4.b32`, address, vector(to.quad(value)))
      : to.perform(`${opcode}.b32`, address, asWord(to, value));
  };
}

export const INSTRUCTIONS: Record<'load' | GpuInstruction | CudaInstruction, Rule> = {
  load: loadGlobal,
  'gpu.loadQuad': loadGlobal,
  'gpu.store': store('st.global', globalAddress),
  'gpu.atomicAdd': (to, { immediate, args: [index, value] }) =>
    to.perform('red.global.add.s32', globalAddress(to, immediate as number, index), to.inRegister(value)),
  'gpu.loadShared': (to, value) =>
    load(to, 'ld.shared', sharedAddress(to, value.immediate as number, value.args[0]), value),
  'gpu.storeShared': store('st.shared', sharedAddress),
  'gpu.thread': (to) => to.word('mov.u32', '%tid.x'),
  'gpu.group': (to) => to.word('mov.u32', '%ctaid.x'),
  'gpu.barrier': (to) => to.perform('bar.sync', 0),
  'gpu.quad': (to, { args }) => args.map((arg) => asWord(to, arg)),
  'gpu.lane': (to, { type, immediate, args: [quad] }) => {
    const word = to.quad(quad)[immediate as number];
    return type === 'bool' ? to.predicate('setp.ne.u32', word, 0) : word;
  },
  'gpu.shuffle': (to, { immediate, args: [value] }) =>
    to.read('b32', 'shfl.sync.bfly.b32', to.inRegister(value), immediate as number, 31, -1),
  'cuda.tf32': (to, { args: [x] }) => to.word('cvt.rna.tf32.f32', to.inRegister(x)),
  'cuda.mma': (to, { args: [a, b0, b1, c] }) => {
    const sum = newQuad(to);
    const operands = [sum, to.quad(a), [to.inRegister(b0), to.inRegister(b1)], to.quad(c)];
    to.perform('mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32', ...operands.map(vector));
    return sum;
  },
};
