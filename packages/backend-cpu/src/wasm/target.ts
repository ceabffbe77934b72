import { heap } from '../memory/heap';
import type { Entry, Target } from '../vector/target';
import { type Bytes, encodeModule, TYPE } from './binary';
import { encodeRoutine } from './encoder';
import { LANES } from './intrinsics';
import { f32x4, get, set } from './opcodes';

/** Whether the engine knows an instruction that takes this many vectors. */
function supports(instruction: Bytes, operands: number): boolean {
  const body = [new Array<Bytes>(operands).fill(get(3)), instruction, set(3)];
  return WebAssembly.validate(encodeModule({ name: 'probe', locals: [TYPE.v128], body }, false));
}

export function wasmTarget(): Target {
  if (typeof WebAssembly !== 'object' || !supports(f32x4.add, 2)) {
    throw new Error('This JavaScript engine has no WebAssembly SIMD, which the CPU backend needs.');
  }
  const fusedMulAdd = supports(f32x4.relaxed_madd, 3);
  return {
    tier: 'wasm',
    lanes: LANES,
    // x86-64 has 16, and the engine keeps one for itself.
    registers: 15,
    fusedMulAdd,
    prefetches: false,
    linker:
      '(bytes) => new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory: setup.memory } }).exports.run',
    compile(source) {
      const { memory, shared } = heap();
      const bytes = encodeModule(encodeRoutine(source, fusedMulAdd), shared);
      const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } });
      return { entry: exports.run as Entry, bytes };
    },
  };
}
