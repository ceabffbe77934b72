import { slideFilter } from '@isotensor/core/internal';
import { operand, type ShapedOp, type ShapedProgram } from '../compile/shaped-program';
import { finiteAmong } from './finite';
import { CONVOLUTIONS } from './products';
import { rewrite } from './rewrite';

/** The op that puts zeros around the images of a convolution, and nowhere else. */
function zeroPadding(op: ShapedOp): ShapedOp | undefined {
  if (!CONVOLUTIONS.includes(op.type) || !operand(op, 'filter').isConstant) return undefined;
  const pad = operand(op, 'x').op;
  if (pad?.type !== 'PadV2' || pad.attrs.constantValue !== 0 || operand(pad, 'x').size === 0)
    return undefined;
  const [batch, , , channels] = pad.attrs.paddings as number[][];
  return op.outputs[0].size > 0 && [...batch, ...channels].every((count) => count === 0) ? pad : undefined;
}

/**
 * Has convolutions do their own padding. They may skip it instead of multiplying by it, which is the same
 * only if the weights are finite.
 */
export function foldPadding(program: ShapedProgram): ShapedProgram {
  const finite = finiteAmong(program.ops.filter(zeroPadding).map((op) => operand(op, 'filter')));
  if (finite.size === 0) return program;
  return rewrite(program, (op, build) => {
    const [pad, filter] = [zeroPadding(op), operand(op, 'filter')];
    if (!pad || !finite.has(filter)) return undefined;
    const attrs = op.attrs as unknown as Parameters<typeof slideFilter>[2];
    const { axes } = slideFilter(operand(op, 'x').shape, filter.shape, attrs, op.type !== 'Conv2D');
    const spatial = axes.map(({ input, output, taps, stride, dilation, padding }, axis) => {
      const [before, after] = (pad.attrs.paddings as number[][])[axis + 1];
      const overhang = (output - 1) * stride + (taps - 1) * dilation + 1 - padding - input;
      return [before + padding, after + Math.max(overhang, 0)];
    });
    const folded = { ...op.attrs, pad: [[0, 0], ...spatial, [0, 0]], dimRoundingMode: undefined };
    return build.op(op.type, { x: operand(pad, 'x'), filter }, folded);
  });
}
