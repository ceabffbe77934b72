// Batch norm, and any other constant scales and offsets after a product, become one scale and one bias.
// This is the one pass that moves roundings: (y + b) · s becomes y · s + b · s.
import type { Shape } from '@isotensor/core/backend';
import { inferredOp, operand, type ShapedOp, type ShapedProgram, type Term } from '../compile/shaped-program';
import { finiteAmong } from './finite';
import { FUSED_PRODUCTS, isPerChannel, soleProduct } from './products';
import { type Builder, rewrite, soleProducer } from './rewrite';

/** A product with constant weights that alone makes a term. It may have been given a scale already. */
function weightedProduct(term: Term): ShapedOp | undefined {
  const { op, uses } = term;
  if (op?.inputs.scale && Object.values(FUSED_PRODUCTS).includes(op.type)) return uses === 1 ? op : undefined;
  const product = soleProduct(term);
  return product && operand(product, product.type === 'BatchMatMul' ? 'b' : 'filter').isConstant
    ? product
    : undefined;
}

/** For an op that combines `x` with a constant for each channel, or with one for all: the two. */
function affine(op: ShapedOp | undefined): { x: Term; constant: Term } | undefined {
  if (!op || !['Add', 'Sub', 'Multiply', 'RealDiv'].includes(op.type)) return undefined;
  const [a, b] = [operand(op, 'a'), operand(op, 'b')];
  const [x, constant] = a.isConstant && (op.type === 'Add' || op.type === 'Multiply') ? [b, a] : [a, b];
  const isNumber =
    constant.size === 1 && constant.dtype === 'float32' && constant.shape.length <= x.shape.length;
  return constant.isConstant && !x.isConstant && (isNumber || isPerChannel(constant, x))
    ? { x, constant }
    : undefined;
}

/** The ops that scale a product by finite numbers. With any other, a NaN would show in other places. */
function finiteScalings({ ops }: ShapedProgram): Set<ShapedOp> {
  const foldable = new Set<Term>();
  const scales = new Map<Term, ShapedOp>();
  for (const op of ops) {
    const { x, constant } = affine(op) ?? {};
    if (!x || !constant || !(weightedProduct(x) ?? (foldable.has(x) && x.uses === 1))) continue;
    foldable.add(op.outputs[0]);
    if (op.type !== 'Multiply' && op.type !== 'RealDiv') continue;
    // A term of its own for each op, since several may share a constant.
    scales.set(inferredOp(op.type === 'RealDiv' ? 'Reciprocal' : 'Identity', { x: constant }).outputs[0], op);
  }
  return new Set([...finiteAmong([...scales.keys()])].map((scale) => scales.get(scale) as ShapedOp));
}

/**
 * A scaled copy of the weights would be held beside the originals, so the scale goes into the epilogue, where it
 * costs one product for each sum. Only a depthwise filter takes it in: that is small, and its sums are short.
 */
function scaledProduct(
  build: Builder,
  { type, inputs, attrs, outputs }: ShapedOp,
  scaling: string,
  by: Term,
): Term {
  const scaled = (a: Term, shape: Shape): Term =>
    build.op(scaling, { a, b: build.reshape(by, by.size === 1 ? [] : shape) });
  if (type === 'DepthwiseConv2dNative') {
    const filter = inputs.filter as Term;
    return build.op(type, { ...inputs, filter: scaled(filter, filter.shape.slice(2)) }, attrs);
  }
  const shape = outputs[0].shape.slice(-1);
  const scale = scaled((inputs.scale as Term | undefined) ?? filled(build, shape, 1), shape);
  return build.op(FUSED_PRODUCTS[type] ?? type, { ...inputs, scale }, attrs);
}

const filled = (build: Builder, shape: Shape, value: number): Term =>
  build.op('Fill', {}, { shape, value, dtype: 'float32' });

export function foldScales(program: ShapedProgram): ShapedProgram {
  const scalings = finiteScalings(program);
  return rewrite(program, (op, build) => {
    const { x, constant } = affine(op) ?? {};
    const isOffset = op.type === 'Add' || op.type === 'Sub';
    if (!x || !constant || !(isOffset || scalings.has(op))) return undefined;
    const { x: sums = x, constant: bias } = affine(soleProducer(x, 'Add')) ?? {};
    const product = weightedProduct(sums);
    if (!product) return undefined;
    const a = isOffset ? sums : scaledProduct(build, product, op.type, constant);
    // A scale is fused only together with a bias, and adding -0 changes nothing.
    if (!bias && !isOffset)
      return a.op?.inputs.scale ? build.op('Add', { a, b: filled(build, x.shape.slice(-1), -0) }) : a;
    const first = (): Term => (op.type === 'Sub' ? build.op('Neg', { x: constant }) : constant);
    const b = bias ? build.op(op.type, { a: bias, b: constant }) : first();
    return build.op('Add', { a, b: build.broadcast(build.reshape(b, [b.size]), x.shape.slice(-1)) });
  });
}
