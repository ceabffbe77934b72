import { canLink, canNest } from '@isotensor/core/internal';
import type { ShapedOp } from '../compile/shaped-program';

/** Whether each element of its result follows from the elements of its inputs at that place, after broadcasting. */
export function isElementwise({ type, outputs }: ShapedOp): boolean {
  return outputs.length === 1 && canLink(type, outputs[0].dtype);
}

/** Whether it can be a link inside a product, a reduction or an attention. */
export function isNestable(op: ShapedOp): boolean {
  return isElementwise(op) && canNest(op.type, op.outputs[0].dtype);
}

/** Whether it takes dozens of instructions, and so is better stored than computed again. */
export function isDear({ type }: ShapedOp): boolean {
  return /^(Exp|Log(1p)?$|Erf|A?(sin|cos|tan)|Hypot|[SG]?elu|Sigmoid|Softplus)/i.test(type);
}
