export { fold, guarded, inRange, Local, local, loop, when } from './control';
export type { Range } from './control';
export type { Block, Intrinsic, KernelSource, Loop, Operation, Register, ScalarType, Statement } from './ir';
export { constantOf } from './simplify';
export { traceBlock } from './trace';
export { bool, constant, emit, float, int, select, uint, Value } from './value';
export type { Bool, Float, Int, Operand, Uint } from './value';
