// Kernels slide over images with their channels last. So each NCHW op is put between two transposes, and
// transposes move down through the ops that do not mind them, until they meet their inverses.
import type { NamedAttrs } from '@isotensor/core';
import { resolveAxes, resolveAxis, sameShape } from '@isotensor/core/backend';
import {
  mapOperands,
  operand,
  operandsOf,
  type ShapedOp,
  type ShapedProgram,
  type Term,
} from '../compile/shaped-program';
import { isElementwise } from './elementwise';
import { type Builder, rewrite, type Rule, soleProducer, soleSource } from './rewrite';

type Perm = readonly number[];

const TO_CHANNELS_LAST = [0, 2, 3, 1];
const TO_CHANNELS_FIRST = [0, 3, 1, 2];

const permuted = <T>(list: readonly T[], perm: Perm): T[] => perm.map((axis) => list[axis]);
const inverse = (perm: Perm): number[] => perm.map((_, axis) => perm.indexOf(axis));
const permOf = ({ op }: Term): Perm | undefined =>
  op?.type === 'Transpose' ? (op.attrs.perm as Perm) : undefined;
const hasPerm = (term: Term, perm: Perm): boolean => sameShape(permOf(term) ?? [], perm);

export const swapsLastTwo = (perm: Perm): boolean =>
  perm.every((from, to) => from === (to < perm.length - 2 ? to : 2 * perm.length - 3 - to));

function transposed(build: Builder, term: Term, then: Perm): Term {
  const first = permOf(term);
  const [x, perm] = first ? [operand(term.op as ShapedOp, 'x'), permuted(first, then)] : [term, then];
  return perm.every((from, to) => from === to) ? x : build.op('Transpose', { x }, { perm });
}

/** Of their inputs and results, all are images but the filters. */
const SLIDING = /^((Conv2D|DepthwiseConv2dNative)(BackpropInput|BackpropFilter)?|(Max|Avg)Pool(Grad)?)$/;

const withChannelsLast: Rule = ({ type, inputs, attrs }, build) => {
  const images = mapOperands<Term, Term>({ ...inputs, filter: undefined }, (x) =>
    transposed(build, x, TO_CHANNELS_LAST),
  );
  const moved: NamedAttrs = { ...attrs, dataFormat: 'NHWC' };
  for (const name of ['pad', 'inputShape']) {
    const list = attrs[name];
    if (Array.isArray(list)) moved[name] = permuted(list, TO_CHANNELS_LAST);
  }
  const y = build.op(type, { ...inputs, ...images }, moved);
  return type.endsWith('Filter') ? y : transposed(build, y, TO_CHANNELS_FIRST);
};

type AttrsBefore = (attrs: NamedAttrs, perm: Perm) => NamedAttrs | undefined;

const alongAxis: AttrsBefore = ({ axis }, perm) => ({ axis: perm[resolveAxis(axis as number, perm.length)] });
const padded: AttrsBefore = ({ paddings }, perm) => ({
  paddings: permuted(paddings as unknown[], inverse(perm)),
});
const reduced =
  (name: string): AttrsBefore =>
  (attrs, perm) => ({
    [name]: resolveAxes(attrs[name] as number[], perm.length).map((axis) => perm[axis]),
    keepDims: true,
  });

/** For the other ops that a transpose can pass: the attributes that change when they come before it. */
const ATTRS_BEFORE: Partial<Record<string, AttrsBefore>> = {
  Concat: alongAxis,
  SplitV: alongAxis,
  PadV2: padded,
  MirrorPad: padded,
  Slice: ({ begin, size }, perm) =>
    [begin, size].every((list) => (list as number[]).length === perm.length)
      ? { begin: permuted(begin as number[], inverse(perm)), size: permuted(size as number[], inverse(perm)) }
      : undefined,
  Sum: reduced('axis'),
  Mean: reduced('axis'),
  Min: reduced('axis'),
  Max: reduced('reductionIndices'),
};

/** A transpose that others need too would be done twice, unless they also pass it on, as those of images do. */
function isWorthSinking(term: Term): boolean {
  return (
    !term.isConstant && permOf(term) !== undefined && (term.uses === 1 || hasPerm(term, TO_CHANNELS_FIRST))
  );
}

const sinkTranspose: Rule = (op, build) => {
  const [operands, [y]] = [operandsOf(op.inputs), op.outputs];
  const isMap = isElementwise(op);
  const leader = operands.find((term) => isWorthSinking(term) && (!isMap || sameShape(term.shape, y.shape)));
  const perm = leader && permOf(leader);
  if (!perm) return undefined;
  const attrs = isMap ? {} : ATTRS_BEFORE[op.type]?.(op.attrs, perm);
  const isCheap = (term: Term): boolean =>
    hasPerm(term, perm) || term.isConstant || (isMap && term.size < y.size);
  if (!attrs || !operands.every(isCheap)) return undefined;
  const inputs = mapOperands(op.inputs, (term) => {
    if (isMap && term.size === 1 && term.shape.length === 0) return term;
    const shape = perm.map((_, axis) => term.shape[axis - perm.length + term.shape.length] ?? 1);
    return transposed(build, sameShape(shape, term.shape) ? term : build.reshape(term, shape), inverse(perm));
  });
  return build.several(op.type, inputs, { ...op.attrs, ...attrs }).map((result, i) => {
    const { shape } = op.outputs[i];
    const moved = transposed(build, result, perm);
    return sameShape(moved.shape, shape) ? moved : build.reshape(moved, shape);
  });
};

/** A dense layer reshapes its product before it adds its bias. The other way round, the two can be fused. */
const sinkReshape: Rule = (op, build) => {
  const [operands, [y]] = [operandsOf(op.inputs), op.outputs];
  const leader = operands.find(
    (term) => soleProducer(term, 'Reshape') && !term.isConstant && term.size === y.size,
  );
  if (!leader) return undefined;
  const source = operand(leader.op as ShapedOp, 'x');
  const columns = source.shape.at(-1);
  const isRow = ({ size, shape }: Term): boolean =>
    size === 1 || (size === columns && shape.at(-1) === columns && y.shape.at(-1) === columns);
  if (!source.op || !operands.every((term) => term === leader || isRow(term))) return undefined;
  const inputs = mapOperands(op.inputs, (term) =>
    term === leader ? source : build.reshape(term, term.size === 1 ? [] : [term.size]),
  );
  return build.reshape(build.op(op.type, inputs, op.attrs), y.shape);
};

/** (a · b)ᵀ is bᵀ · aᵀ. Weights stay on the right, where they are packed once. */
const turnProduct: Rule = (op, build) => {
  const x = operand(op, 'x');
  const product = swapsLastTwo(op.attrs.perm as Perm) && soleSource(x, 'BatchMatMul');
  if (!product || !sameShape(product.outputs[0].shape.slice(-2), x.shape.slice(-2))) return undefined;
  const [a, b] = [operand(product, 'a'), operand(product, 'b')];
  if (b.isConstant || b.shape.length < 3) return undefined;
  const attrs = { transposeA: !product.attrs.transposeB, transposeB: !product.attrs.transposeA };
  return build.reshape(build.op('BatchMatMul', { a: b, b: a }, attrs), op.outputs[0].shape);
};

export function sinkLayouts(program: ShapedProgram): ShapedProgram {
  return rewrite(program, (op, build) => {
    if (op.attrs.dataFormat === 'NCHW' && SLIDING.test(op.type)) return withChannelsLast(op, build);
    if (op.type === 'Transpose') {
      const x = operand(op, 'x');
      return permOf(x) ? transposed(build, x, op.attrs.perm as Perm) : turnProduct(op, build);
    }
    if (isElementwise(op)) return sinkTranspose(op, build) ?? sinkReshape(op, build);
    return ATTRS_BEFORE[op.type] && sinkTranspose(op, build);
  });
}
