// Batch norm, and any other constant scales and offsets after a product, become its weights and one bias.
// This is the one pass that moves roundings: (x · w) · s becomes x · (w · s).
import { inferredOp, operand, type ShapedOp, type ShapedProgram, type Term } from '../compile/shaped-program';
import { finiteAmong } from './finite';
import { isPerChannel, soleProduct } from './products';
import { type Builder, rewrite, soleProducer } from './rewrite';

const weightSlot = ({ type }: ShapedOp): string => (type === 'BatchMatMul' ? 'b' : 'filter');

function weightedProduct(term: Term): ShapedOp | undefined {
  const product = soleProduct(term);
  return product && operand(product, weightSlot(product)).isConstant ? product : undefined;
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

function scaledProduct(build: Builder, product: ShapedOp, scaling: string, scale: Term): Term {
  const slot = weightSlot(product);
  const weights = operand(product, slot);
  const isTransposed = product.type === 'BatchMatMul' && product.attrs.transposeB;
  const shape =
    product.type === 'DepthwiseConv2dNative'
      ? weights.shape.slice(2)
      : isTransposed
        ? [scale.size, 1]
        : [scale.size];
  const scaled = build.op(scaling, { a: weights, b: build.reshape(scale, scale.size === 1 ? [] : shape) });
  return build.op(product.type, { ...product.inputs, [slot]: scaled }, product.attrs);
}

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
    if (!bias && !isOffset) return a;
    const first = (): Term => (op.type === 'Sub' ? build.op('Neg', { x: constant }) : constant);
    const b = bias ? build.op(op.type, { a: bias, b: constant }) : first();
    return build.op('Add', { a, b: build.broadcast(build.reshape(b, [b.size]), x.shape.slice(-1)) });
  });
}
