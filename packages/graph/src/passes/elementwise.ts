import { canLink } from '@isotensor/core/internal';
import type { ShapedOp } from '../compile/shaped-program';

/** Whether each element of its result follows from the elements of its inputs at that place, after broadcasting. */
export function isElementwise({ type, outputs }: ShapedOp): boolean {
  return outputs.length === 1 && canLink(type, outputs[0].dtype);
}
