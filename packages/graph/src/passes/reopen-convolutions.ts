import { operand, operandsOf, type ShapedOp, type ShapedProgram } from '../compile/shaped-program';
import { isElementwise } from './elementwise';
import { CONVOLUTIONS, FUSED_PRODUCTS } from './products';
import { rewrite, unreshaped } from './rewrite';

const PLAIN = new Map(CONVOLUTIONS.map((type) => [FUSED_PRODUCTS[type], type]));
const ACTIVATIONS: Partial<Record<string, string>> = { relu: 'Relu', relu6: 'Relu6' };

/** A residual joins a fused convolution as it is. */
const isResidual = (op: ShapedOp): boolean =>
  op.type === 'Add' && !operand(op, 'a').isConstant && !operand(op, 'b').isConstant;

/**
 * Takes a fused convolution apart where padding comes before it or elementwise ops after, so that later passes can
 * fuse it again with those. To do so with all of them would only hold up a model's first run.
 */
export function reopenConvolutions(program: ShapedProgram): ShapedProgram {
  const followed = new Set<ShapedOp | undefined>();
  for (const op of program.ops) {
    if (isElementwise(op) && !isResidual(op))
      for (const term of operandsOf(op.inputs)) followed.add(unreshaped(term).op);
  }
  return rewrite(program, (op, build) => {
    const type = PLAIN.get(op.type);
    if (!type || !(followed.has(op) || operand(op, 'x').op?.type === 'PadV2')) return undefined;
    const { x, filter, bias } = op.inputs;
    const sums = build.op(type, { x, filter }, op.attrs);
    const biased = bias ? build.op('Add', { a: sums, b: bias }) : sums;
    const activation = ACTIVATIONS[op.attrs.activation as string];
    return activation ? build.op(activation, { x: biased }) : biased;
  });
}
