// Many elementwise ops as one, which the compiler makes. Imports no op: see lowering.ts.
import { attr } from '../../definition/attr';
import { defineOp, type OpDefinition } from '../../definition/define-op';
import { getOpDefinition } from '../../definition/op-registry';
import { list, oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import type { NamedAttrs } from '../../engine/kernel-registry';
import type { DataType } from '../../tensor/dtype';
import { broadcastShapes, sameShape, type Shape } from '../../tensor/shape';
import type { Tensor, TensorSpec } from '../../tensor/tensor';
import { run } from '../lowering';

/** With the output, as many buffers as every device can bind to one kernel. An op with more works as a tree. */
export const MAX_OPERANDS = 7;
/** Bounds the size of a kernel's code, and the numbers that it is passed. */
export const MAX_LINKS = 32;

/** One op of a chain. A `Fill` stands for a float32 scalar. */
export interface Link {
  readonly op: string;
  /** Slot after slot, as positions among the chain's inputs followed by its earlier links. */
  readonly operands: readonly number[];
  readonly attrs?: NamedAttrs;
}

const named = (names: string): Set<string> => new Set(names.split(/\s+/));

/** With whole numbers, these check their divisors, or have bounds that a float32 cannot hold. */
const FLOAT_LINKS = named('FloorDiv Mod ClipByValue');
const LINKS = named(`Cast Select Neg Abs Sign Square Round Floor Ceil Add Sub Multiply SquaredDifference
  Maximum Minimum Pow Reciprocal RealDiv DivNoNan Sqrt Rsqrt Exp Expm1 Log Log1p Erf Erfc Sin Cos Tan Asin Acos
  Atan Sinh Cosh Tanh Asinh Acosh Atanh Atan2 Hypot Relu Relu6 Elu Selu Sigmoid Softplus LeakyRelu Prelu Gelu
  Step Equal NotEqual Less LessEqual Greater GreaterEqual IsNan IsInf IsFinite LogicalNot LogicalAnd LogicalOr
  LogicalXor BitwiseAnd`);

/** Whether an op that gives this dtype maps elements to elements, and may be part of a chain. */
export function canLink(op: string, dtype: DataType): boolean {
  if (dtype === 'complex64' || dtype === 'string') return false;
  return LINKS.has(op) || (dtype === 'float32' && FLOAT_LINKS.has(op));
}

/** These branch or loop by their values, which the vectors of a schedule cannot. */
const BRANCHING = named('Pow FloorDiv Mod Sin Cos Tan');
const REDUCTIONS = named('Sum Mean Prod Max Min');

/** As `canLink`, for a chain inside a product, a reduction or an attention. */
export const canNest = (op: string, dtype: DataType): boolean => canLink(op, dtype) && !BRANCHING.has(op);

export const isReduction = (op: string): boolean => REDUCTIONS.has(op);

/** Runs an op, or only infers its result. */
export type Apply<T> = (op: string, inputs: Record<string, T>, attrs?: NamedAttrs) => T;

export const inferOp: Apply<TensorSpec> = (op, inputs, attrs = {}) => {
  const definition = getOpDefinition(op) as OpDefinition;
  return definition.infer(inputs, definition.resolveAttrs(attrs)) as TensorSpec;
};

const ALONG_LINES = { axis: 1, reductionIndices: 1, keepDims: true };

/** What `apply` makes of the last link. */
export function follow<T>(xs: readonly T[], links: readonly Link[], apply: Apply<T>): T {
  const values = [...xs];
  for (const { op, attrs, operands: positions } of links) {
    const slots = getOpDefinition(op)?.inputSlots;
    const operands = positions.map((position) => values[position]);
    if (slots?.length !== operands.length || operands.some((operand) => !operand)) {
      fail(`there is no op ${op} for the operands [${positions}]`);
    }
    const inputs = Object.fromEntries(slots.map(({ name }, i) => [name, operands[i]]));
    values.push(apply(op, inputs, isReduction(op) ? ALONG_LINES : attrs));
  }
  return values[values.length - 1];
}

type Admits = (op: string, dtype: DataType, inputs: Record<string, unknown>) => boolean;

/** Checks a chain, and gives the shape and dtype of its result. */
export function inferChain(xs: readonly TensorSpec[], links: readonly Link[], admits: Admits): TensorSpec {
  const most = MAX_OPERANDS - links.filter(({ op }) => isReduction(op)).length;
  if (xs.length < 1 || xs.length > most) fail(`xs must hold 1 to ${most} tensors, but holds ${xs.length}`);
  const result = follow(xs, links, (op, inputs, attrs) => {
    const spec = inferOp(op, inputs, attrs);
    const isNumber = op === 'Fill' && spec?.dtype === 'float32' && spec.shape.length === 0;
    return spec && (isNumber || admits(op, spec.dtype, inputs))
      ? spec
      : fail(`${op} cannot be part of a chain`);
  });
  if (new Set(links.flatMap(({ operands }) => operands)).size < xs.length + links.length - 1) {
    fail('every input, and every link but the last, must be an operand of a link');
  }
  return result;
}

const isLink = (link: Partial<Link> | undefined): boolean =>
  typeof link?.op === 'string' && Array.isArray(link.operands);

export const linksAttr = attr.custom<readonly Link[]>(
  `a list of 1 to ${MAX_LINKS} links`,
  (links) => Array.isArray(links) && links.length > 0 && links.length <= MAX_LINKS && links.every(isLink),
);

const chainOp = {
  inputs: { xs: list(slot.real) },
  outputs: oneOutput,
  attrs: { links: linksAttr },
  decompose: ({ xs }: { xs: Tensor[] }, { links }: { links: readonly Link[] }): Tensor =>
    follow(xs, links, run),
};

/** A chain of elementwise ops, in one pass over memory. The result is that of the last. */
export const FusedElementwise = defineOp({
  ...chainOp,
  name: 'FusedElementwise',
  infer: ({ xs }, { links }) => inferChain(xs, links, canLink),
});

/**
 * A chain of elementwise ops and of reductions along the middle axis, such as a layer norm. The inputs broadcast to
 * [outer, length, inner]. A link that reduces takes all of that, and keeps its axis.
 */
export const FusedReduction = defineOp({
  ...chainOp,
  name: 'FusedReduction',
  infer({ xs }, { links }) {
    const whole = xs.reduce<Shape>((all, { shape }) => broadcastShapes(all, shape), []);
    const result = inferChain(xs, links, (op, dtype, { x }) =>
      isReduction(op)
        ? (x as TensorSpec).dtype === 'float32' && sameShape((x as TensorSpec).shape, whole)
        : canNest(op, dtype),
    );
    if (whole.length !== 3 || whole.includes(0) || result.dtype !== 'float32')
      fail('xs must have three axes and elements, and the result be float32');
    return result;
  },
});
