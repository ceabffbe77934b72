// `@isotensor/kernels/gpu`: what our GPU backends share. It is for those of the same version alone, and may
// change in any release.
export { GpuBackend } from './gpu/backend';
export { GpuBuffer } from './gpu/memory/buffer';
export type { Words } from './gpu/memory/buffer';
export { Pool } from './gpu/memory/pool';
export { workgroupSchedules } from './gpu/schedules';
export { WorkgroupBackend } from './gpu/workgroup/backend';
export type { GpuInstruction, Traits, WorkgroupSource } from './gpu/workgroup/source';
export { pruned } from './language/prune';
export { replay } from './language/replay';
export { activate } from './math';
export { epilogueParam } from './ops/linalg/epilogue';
