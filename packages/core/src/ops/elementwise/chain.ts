// Many elementwise ops as one, which the compiler makes.
import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { getOpDefinition } from '../../definition/op-registry';
import { list, oneOutput, slot } from '../../definition/slots';
import { runKernel } from '../../engine/dispatch';
import { fail } from '../../engine/errors';
import type { NamedAttrs } from '../../engine/kernel-registry';
import type { DataType } from '../../tensor/dtype';
import type { Tensor, TensorSpec } from '../../tensor/tensor';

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

/** The inputs, and after them what `apply` makes of each link. */
function follow<T>(
  xs: readonly T[],
  links: readonly Link[],
  apply: (link: Link, inputs: Record<string, T>) => T,
): T[] {
  const values = [...xs];
  for (const link of links) {
    const slots = getOpDefinition(link.op)?.inputSlots;
    const operands = link.operands.map((position) => values[position]);
    if (slots?.length !== operands.length || operands.some((operand) => !operand)) {
      fail(`there is no op ${link.op} for the operands [${link.operands}]`);
    }
    values.push(apply(link, Object.fromEntries(slots.map(({ name }, i) => [name, operands[i]]))));
  }
  return values;
}

/** The shapes and dtypes of the inputs and then of the links. */
export function inferLinks(xs: readonly TensorSpec[], links: readonly Link[]): TensorSpec[] {
  return follow(xs, links, ({ op, attrs = {} }, inputs) => {
    const definition = getOpDefinition(op);
    const spec = definition?.infer(inputs, definition.resolveAttrs(attrs)) as TensorSpec | undefined;
    const isNumber = op === 'Fill' && spec?.dtype === 'float32' && spec.shape.length === 0;
    return spec && (isNumber || canLink(op, spec.dtype)) ? spec : fail(`${op} cannot be part of a chain`);
  });
}

const isLink = (link: Partial<Link> | undefined): boolean =>
  typeof link?.op === 'string' && Array.isArray(link.operands);

/** A chain of elementwise ops, in one pass over memory. The result is that of the last. */
export const FusedElementwise = defineOp({
  name: 'FusedElementwise',
  inputs: { xs: list(slot.real) },
  outputs: oneOutput,
  attrs: {
    links: attr.custom<readonly Link[]>(
      `a list of 1 to ${MAX_LINKS} links`,
      (links) => Array.isArray(links) && links.length > 0 && links.length <= MAX_LINKS && links.every(isLink),
    ),
  },
  infer({ xs }, { links }) {
    if (xs.length < 1 || xs.length > MAX_OPERANDS) {
      fail(`xs must hold 1 to ${MAX_OPERANDS} tensors, but holds ${xs.length}`);
    }
    const specs = inferLinks(xs, links);
    if (new Set(links.flatMap(({ operands }) => operands)).size < specs.length - 1) {
      fail('every input, and every link but the last, must be an operand of a link');
    }
    return specs[specs.length - 1];
  },
  decompose: ({ xs }, { links }) =>
    follow(xs, links, ({ op, attrs }, inputs) => runKernel(op, inputs, attrs) as Tensor).pop() as Tensor,
});
