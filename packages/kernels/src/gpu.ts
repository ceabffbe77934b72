// `@isotensor/kernels/gpu`: what our GPU backends share. It is for those of the same version alone, and may
// change in any release.
export { workgroupSchedules } from './gpu/schedules';
export { productSchedules } from './gpu/schedules/product';
export type { Blocking, Share } from './gpu/schedules/product/staged';
export type { Launch, Work } from './gpu/work';
export { WorkgroupBackend } from './gpu/workgroup/backend';
export { thread } from './gpu/workgroup/instructions';
export { stagedProduct } from './gpu/schedules/product/staged';
export { GpuBackend } from './gpu/backend';
export { GpuBuffer } from './gpu/memory/buffer';
export type { Words } from './gpu/memory/buffer';
export { Pool } from './gpu/memory/pool';
export type { GpuInstruction, Traits, WorkgroupSource } from './gpu/workgroup/source';
// So that WebGPU can do without the main entry, which brings `withoutWorkgroups`.
export { emit, int, traceBlock } from './language';
export { pruned } from './language/prune';
export { retrace } from './language/retrace';
export { biased, epilogueParam } from './ops/linalg/epilogue';
export { registerCommonKernels } from './register-common';
