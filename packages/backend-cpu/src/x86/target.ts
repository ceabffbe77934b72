import { heap } from '../memory/heap';
import type { Target } from '../vector/target';
import { assemble } from './assemble';
import { compileRoutine, vectorRegisters } from './compile';
import { openLoader } from './executable';
import { widestLanes } from './features';

/** The machine-code targets that this machine can run, the widest first. It throws if there is none, and says why. */
export function x86Targets(): Target[] {
  // Other systems have other calling conventions and other rules for executable memory, and are not tested.
  if (process.platform !== 'linux' || process.arch !== 'x64')
    throw new Error('machine code needs Linux on x86-64');
  // Only a shared memory stays where it is when it grows.
  if (!heap().shared) throw new Error('machine code needs SharedArrayBuffer');
  const loader = openLoader();
  const heapAddress = loader.attach(heap());
  const widest = widestLanes(loader, heapAddress);
  if (widest === 0) throw new Error('this processor lacks AVX2 or FMA');

  const targetOf = (tier: Target['tier'], lanes: number): Target => ({
    tier,
    lanes,
    registers: vectorRegisters(lanes),
    fusedMulAdd: true,
    prefetches: true,
    linker: loader.linker,
    compile: (source) => loader.load(assemble(compileRoutine(source, lanes, heapAddress), lanes)),
  });
  return [targetOf('avx512', 16), targetOf('avx2', 8)].filter(({ lanes }) => lanes <= widest);
}
