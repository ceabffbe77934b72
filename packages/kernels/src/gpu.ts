// `@isotensor/kernels/gpu`: what our GPU backends share. It is for those of the same version alone, and may
// change in any release.
export { GpuBackend } from './gpu/backend';
export { GpuBuffer } from './gpu/memory/buffer';
export type { Words } from './gpu/memory/buffer';
export { Pool } from './gpu/memory/pool';
export { workgroupSchedules } from './gpu/schedules';
export { productSchedules } from './gpu/schedules/product';
export { stagedProduct } from './gpu/schedules/product/staged';
export type { Blocking, Share } from './gpu/schedules/product/staged';
export { WorkgroupBackend } from './gpu/workgroup/backend';
export { thread } from './gpu/workgroup/instructions';
export type { Blocks, Launch, LaunchList, Work } from './gpu/recording';
export type { GpuInstruction, Traits, WorkgroupSource } from './gpu/workgroup/source';
export { pruned } from './language/prune';
export { retrace } from './language/retrace';
export { biased, epilogueParam } from './ops/linalg/epilogue';
