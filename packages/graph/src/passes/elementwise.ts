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

const DEAR = new Set(
  `Exp Expm1 Log Log1p Erf Erfc Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Atan2 Hypot
  Elu Selu Gelu Sigmoid Softplus`.split(/\s+/),
);

/** Whether such a link takes dozens of instructions, and so is better stored than computed again. */
export const isDear = ({ type }: ShapedOp): boolean => DEAR.has(type);
