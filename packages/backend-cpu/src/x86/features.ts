// Asks the processor which instructions it has, and the system which registers it saves.
import { ARGUMENTS_ADDRESS, heap } from '../memory/heap';
import { assemble } from './assemble';
import { instruction, withFrame } from './compile';
import type { Loader } from './executable';
import { Address, FRAME, HEAP, RAX, Reg, RSP } from './machine';

const [EAX, EBX, ECX, EDX] = [0, 3, 1, 2].map((number) => new Reg('word', number));

const has = (word: number, ...bits: number[]): boolean => bits.every((bit) => (word >> bit) & 1);

/** The lanes of the widest vectors that can be used: 16, 8, or 0 where there is not even AVX2. */
export function widestLanes(loader: Loader, heapAddress: number): number {
  const query = (...question: Parameters<typeof instruction>): ((leaf: number) => Int32Array) => {
    const body = [
      instruction('mov', EAX, new Address(RSP, FRAME.parameters)),
      instruction('mov.imm', ECX, 0),
      instruction(...question),
      ...[EAX, EBX, ECX, EDX].map((reg, i) =>
        instruction('mov.store', new Address(HEAP, ARGUMENTS_ADDRESS + 4 * i), reg),
      ),
    ];
    const { entry } = loader.load(
      assemble({ instructions: withFrame(body, FRAME.bytes, heapAddress), constants: new Map() }, 8),
    );
    return (leaf) => {
      entry(leaf, 0, 0);
      return heap().ints.slice(ARGUMENTS_ADDRESS / 4, ARGUMENTS_ADDRESS / 4 + 4);
    };
  };
  const cpuid = query('cpuid');
  // FMA, a system that uses XSAVE, and AVX; then LZCNT.
  if (cpuid(0)[0] < 7 || !has(cpuid(1)[2], 12, 27, 28) || !has(cpuid(0x80000001 | 0)[2], 5)) return 0;
  const [[saved], [, extended]] = [query('xgetbv', RAX)(0), cpuid(7)];
  // AVX2 and BMI2, with xmm and ymm saved; AVX-512 F and DQ, with the masks and zmm saved.
  if (!has(extended, 5, 8) || !has(saved, 1, 2)) return 0;
  return has(extended, 16, 17) && has(saved, 5, 6, 7) ? 16 : 8;
}
