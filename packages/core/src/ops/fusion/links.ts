// A chain is a list of links, each an op on the chain's inputs or on earlier links.
import { type Attr, attr } from '../../definition/attr';
import { getOpDefinition } from '../../definition/op-registry';
import { fail } from '../../engine/errors';
import type { NamedAttrs } from '../../engine/kernel-registry';
import type { DataType } from '../../tensor/dtype';
import type { TensorSpec } from '../../tensor/tensor';
import { elementwiseOps } from '../elementwise/factories';
import { MAX_OPERANDS } from '../limits';
import { inferOp } from '../lowering';

/** Bounds the size of a kernel's code, and the numbers that it is passed. */
export const MAX_LINKS = 32;

/** One op of a chain. A `Fill` stands for a float32 scalar. */
export interface Link {
  readonly op: string;
  /** Slot after slot, as positions among the chain's inputs followed by its earlier links. */
  readonly operands: readonly number[];
  readonly attrs?: NamedAttrs;
}

/** With whole numbers, these check their divisors, or have bounds that a float32 cannot hold. */
const FLOAT_LINKS = ['FloorDiv', 'Mod', 'ClipByValue'];
/** The others that map elements to elements, besides those of `elementwiseOps`. */
const OTHER_LINKS = ['Cast', 'Select', 'LeakyRelu', 'Prelu', 'Gelu', 'Step'];

/** Whether an op that gives this dtype maps elements to elements, and may be part of a chain. */
export function canLink(op: string, dtype: DataType): boolean {
  if (dtype === 'complex64' || dtype === 'string') return false;
  return FLOAT_LINKS.includes(op) ? dtype === 'float32' : elementwiseOps.has(op) || OTHER_LINKS.includes(op);
}

/** These branch or loop by their values, which the vectors of a schedule cannot. */
const BRANCHING = ['Pow', 'FloorDiv', 'Mod', 'Sin', 'Cos', 'Tan'];
const REDUCTIONS = ['Sum', 'Mean', 'Prod', 'Max', 'Min'];

/** As `canLink`, for a chain inside a product, a reduction or an attention. */
export const canNest = (op: string, dtype: DataType): boolean =>
  canLink(op, dtype) && !BRANCHING.includes(op);

export const isReduction = (op: string): boolean => REDUCTIONS.includes(op);

/** Runs an op, or only infers its result. */
export type Apply<T> = (op: string, inputs: Record<string, T>, attrs?: NamedAttrs) => T;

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

export const linksAttr = (): Attr<readonly Link[]> =>
  attr.custom<readonly Link[]>(
    `a list of 1 to ${MAX_LINKS} links`,
    (links) => Array.isArray(links) && links.length > 0 && links.length <= MAX_LINKS && links.every(isLink),
  );
