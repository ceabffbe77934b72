import type { WorkgroupSource } from './workgroup/source';

export interface Launch {
  readonly source: WorkgroupSource;
  readonly groups: number;
  readonly args: readonly number[];
}

/** A launch of workgroups, or a function that launches or draws. */
export type Work<M> = Launch | ((memories: readonly M[]) => void);
