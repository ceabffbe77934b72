import { sameShape } from '@isotensor/core/backend';
import { mapOperands, operandsOf, type ShapedProgram, type Term } from '../compile/shaped-program';
import { isElementwise } from './elementwise';
import { rewrite } from './rewrite';

const SHORT_ROW = 32;
const LONGEST_ROW = 256;
/** With fewer rows, the repeated constant would not be small beside the result. */
const MIN_ROWS = 256;

/**
 * Vectors run along the last axis, so a constant for each of three colours would leave most lanes idle. This repeats
 * such constants, and takes as many short rows for one long one.
 */
export function lengthenRows(program: ShapedProgram): ShapedProgram {
  return rewrite(program, (op, build) => {
    const [y] = op.outputs;
    if (!(isElementwise(op) || op.type === 'FusedElementwise') || y.isConstant) return undefined;
    const length = y.shape.at(-1) ?? 1;
    const rows = y.size / length;
    const isRow = ({ shape, isConstant }: Term): boolean =>
      isConstant && sameShape(shape.slice(shape.findIndex((size) => size > 1)), [length]);
    const broadcast = operandsOf(op.inputs).filter(({ size }) => size !== y.size && size !== 1);
    if (length >= SHORT_ROW || !(rows >= MIN_ROWS) || broadcast.length === 0 || !broadcast.every(isRow))
      return undefined;

    // Sixteen rows or a multiple fill whole vectors of any width.
    const most = Math.floor(LONGEST_ROW / length);
    const counts = Array.from({ length: most }, (_, i) => most - i).filter((count) => rows % count === 0);
    const count = counts.find((each) => each % 16 === 0) ?? counts[0];
    if (count === 1) return undefined;
    const inputs = mapOperands(op.inputs, (term) => {
      if (term.size === 1) return build.reshape(term, []);
      if (term.size === y.size) return build.reshape(term, [rows / count, count * length]);
      return build.op('Tile', { x: build.reshape(term, [length]) }, { reps: [count] });
    });
    return build.reshape(build.op(op.type, inputs, op.attrs), y.shape);
  });
}
