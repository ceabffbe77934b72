// Only what is exact for every value. So `x + 0` and `x * 0` stay: think of -0 and NaN.
import { sameShape } from '@isotensor/core/backend';
import { operand, operandsOf, type ShapedOp, type ShapedProgram, type Term } from '../compile/shaped-program';
import { numberOf } from './group';
import { swapsLastTwo } from './layouts';
import { rewrite, type Rule } from './rewrite';

/** These do nothing when their result has the shape and dtype of their only input. */
const IDLE_WHEN_ALIKE = new Set(['Identity', 'Cast', 'Slice', 'PadV2', 'Tile', 'BroadcastTo', 'Concat']);

const permOf = ({ attrs }: ShapedOp): number[] => attrs.perm as number[];

/** The matrices that a term is the transposes of. */
function untransposed({ op }: Term): Term | undefined {
  if (op?.type !== 'Transpose') return undefined;
  return swapsLastTwo(permOf(op)) ? operand(op, 'x') : undefined;
}

export const joinReshapes: Rule = (op, build) => {
  const [x, { shape }] = [operand(op, 'x'), op.outputs[0]];
  return x.op?.type === 'Reshape' || sameShape(x.shape, shape) ? build.reshape(x, shape) : undefined;
};

const RULES: Partial<Record<string, Rule>> = {
  Reshape: joinReshapes,
  Transpose(op, build) {
    const x = operand(op, 'x');
    const moved = permOf(op).filter((axis) => x.shape[axis] !== 1);
    const keepsOrder = moved.every((axis, i) => i === 0 || moved[i - 1] < axis);
    return keepsOrder ? build.reshape(x, op.outputs[0].shape) : undefined;
  },
  // Its kernel multiplies too, but in a branch, which keeps it out of reductions and epilogues.
  Pow(op, build) {
    const [x, power] = [operand(op, 'a'), numberOf(operand(op, 'b'))];
    if (x.dtype !== 'float32' || (power !== 2 && power !== 3)) return undefined;
    const square = build.op('Square', { x });
    return build.reshape(
      power === 2 ? square : build.op('Multiply', { a: square, b: x }),
      op.outputs[0].shape,
    );
  },
  BatchMatMul(op, build) {
    const [a, b] = [operand(op, 'a'), operand(op, 'b')];
    const [plainA, plainB] = [a, b].map((term) => (term.isConstant ? undefined : untransposed(term)));
    if (!plainA && !plainB) return undefined;
    const transposeA = op.attrs.transposeA !== Boolean(plainA);
    const transposeB = op.attrs.transposeB !== Boolean(plainB);
    return build.op(op.type, { a: plainA ?? a, b: plainB ?? b }, { transposeA, transposeB });
  },
};

/** Removes ops that move nothing, and turns transposes into reshapes and into the flags of a product. */
export function simplify(program: ShapedProgram): ShapedProgram {
  return rewrite(program, (op, build) => {
    if (!IDLE_WHEN_ALIKE.has(op.type)) return RULES[op.type]?.(op, build);
    const [[x, ...others], [y]] = [operandsOf(op.inputs), op.outputs];
    return others.length === 0 && x.dtype === y.dtype && sameShape(x.shape, y.shape) ? x : undefined;
  });
}
