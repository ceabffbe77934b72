import type { TensorSpec } from '@isotensor/core';
import type { Problems } from '@isotensor/kernels';
import type { Gpu } from '../gl/gpu';
import type { Job } from '../job';

/** Gives what lays out the draws of a problem, or nothing to leave that to the portable kernels. */
export type Schedule<K extends keyof Problems> = (
  problem: Problems[K],
  output: TensorSpec,
  gpu: Gpu,
) => ((job: Job) => void) | undefined;
