import { mapOperands, operand, operandsOf, type ShapedProgram, type Term } from '../compile/shaped-program';
import { isElementwise } from './elementwise';
import { rewrite } from './rewrite';

const narrow = (term: Term): Term => (term.op?.type === 'BroadcastTo' ? operand(term.op, 'x') : term);

/**
 * Elementwise ops broadcast for themselves, so they get the values from before a `BroadcastTo` or a `Fill`.
 * The gradient of every sum and mean is of this kind.
 */
export function sinkBroadcasts(program: ShapedProgram): ShapedProgram {
  return rewrite(program, (op, build) => {
    const [y] = op.outputs;
    if (!y || y.size <= 1) return undefined;
    if (op.type === 'Fill') return build.broadcast(build.op('Fill', {}, { ...op.attrs, shape: [] }), y.shape);
    const operands = operandsOf(op.inputs);
    if (operands.every((term) => narrow(term) === term)) return undefined;
    if (isElementwise(op)) {
      return build.broadcast(build.op(op.type, mapOperands(op.inputs, narrow), op.attrs), y.shape);
    }
    const source = narrow(operands[0]);
    if (op.type === 'BroadcastTo') return build.broadcast(source, y.shape);
    const onlyMoves = op.type === 'Reshape' || op.type === 'Transpose';
    return onlyMoves && source.size === 1 ? build.broadcast(build.reshape(source, []), y.shape) : undefined;
  });
}
