// Code that a device with workgroups never runs. `register.ts` fills it in, so an app whose backends all have
// workgroups goes without.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import type { Sliding } from '@isotensor/core/internal';
import { filled } from './ops/creation/fill';
import type { stockham } from './ops/spectral/stockham';
import type { Solver } from './schedules';

/** The problems whose schedules for workgroups take every case. */
type Covered = 'conv2d' | 'conv2dFilterGradient' | 'reduce' | 'scan';
type Solvers = { [K in Covered]: Solver<K> };

/** Ways that fill vectors better. */
interface ForVectors {
  stockham: typeof stockham;
  /** Of a convolution, where it suits that. */
  inputGradient(dy: Tensor, filter: Tensor, sliding: Sliding, output: TensorSpec): Tensor | undefined;
}

export const withoutWorkgroups = {} as Solvers & ForVectors;

/** The portable solution of such a problem. No schedule is given an empty output, so that is made here. */
export function portably<K extends Covered>(name: K): Solver<K> {
  const solvers: Solvers = withoutWorkgroups;
  return (problem, output) =>
    sizeFromShape(output.shape) > 0 ? solvers[name](problem, output) : filled(output, 0);
}
