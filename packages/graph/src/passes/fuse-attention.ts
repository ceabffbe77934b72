// A product, a chain that scales and masks it, a softmax and another product become one op. So do the transposes
// that split the heads and join them again.
import { resolveAxis, sameShape, type Shape, sizeFromShape } from '@isotensor/core/backend';
import { operand, operandsOf, type ShapedOp, type ShapedProgram, type Term } from '../compile/shaped-program';
import { isNestable } from './elementwise';
import { Group } from './group';
import { isFloatProduct } from './products';
import { type Builder, rewrite, type Rule, soleSource, unreshaped } from './rewrite';
import { joinReshapes } from './simplify';

type Perm = readonly number[];

const batchOf = ({ shape }: Pick<Term, 'shape'>): Shape => shape.slice(0, -2);
const axesOf = (shape: Shape, isWanted: (size: number) => boolean): number[] =>
  [...shape.keys()].filter((axis) => isWanted(shape[axis]));
const longAxes = (shape: Shape): number[] => axesOf(shape, (size) => size !== 1);
const squeezed = (shape: Shape): Shape => shape.filter((size) => size !== 1);
const sameMatrices = (a: Term, b: Term): boolean =>
  a.size === b.size && sameShape(a.shape.slice(-2), b.shape.slice(-2));

/** What a transpose does to the axes that are longer than 1. */
function squeezedPerm(transpose: ShapedOp): Perm {
  const long = longAxes(operand(transpose, 'x').shape);
  return (transpose.attrs.perm as Perm).map((axis) => long.indexOf(axis)).filter((axis) => axis >= 0);
}

/** A term, in another shape of its size, as a transpose of the tensor that it comes from. */
function asTranspose(build: Builder, term: Term, shape: Shape): { x: Term; perm: Perm } {
  const { op, shape: turned } = unreshaped(term);
  if (op?.type !== 'Transpose' || !sameShape(squeezed(turned), squeezed(shape)))
    return { x: build.reshape(term, shape), perm: [...shape.keys()] };
  const [source, order] = [operand(op, 'x'), [...squeezedPerm(op)]];
  const ones = axesOf(shape, (size) => size === 1);
  return {
    x: build.reshape(source, [...ones.map(() => 1), ...squeezed(source.shape)]),
    perm: shape.map((size, axis) =>
      size === 1 ? ones.indexOf(axis) : ones.length + (order.shift() as number),
    ),
  };
}

/** The softmax over the rows of the weights that only this product needs. */
function softmaxBefore(product: ShapedOp): ShapedOp | undefined {
  if (product.type !== 'BatchMatMul' || !isFloatProduct(product) || product.attrs.transposeA)
    return undefined;
  const [weights, [y]] = [operand(product, 'a'), product.outputs];
  const softmax = soleSource(weights, 'Softmax');
  if (!softmax || y.isConstant || sizeFromShape(batchOf(weights)) !== sizeFromShape(batchOf(y)))
    return undefined;
  const { shape } = softmax.outputs[0];
  const isAlongRows = resolveAxis(softmax.attrs.dim as number, shape.length) === shape.length - 1;
  return isAlongRows && shape.at(-1) === weights.shape.at(-1) ? softmax : undefined;
}

/** Reshapes may merge and split the batch. The masks fix its shape, and failing those the heads' transpose. */
function batchFor({ ops, inputs }: Group, scores: Term, query: Term): Shape | undefined {
  const isMask = (term: Term): boolean => inputs.includes(term) && term.size < scores.size;
  const masked = ops.filter((op) => operandsOf(op.inputs).some(isMask)).map(({ outputs }) => outputs[0]);
  if (masked.length > 0) {
    const fits = (y: Term): boolean => sameShape(y.shape, masked[0].shape) && sameMatrices(y, scores);
    return masked.every(fits) ? batchOf(masked[0]) : undefined;
  }
  const heads = unreshaped(query);
  const isWhole = sizeFromShape(batchOf(query)) === sizeFromShape(batchOf(scores));
  return batchOf(isWhole && sameMatrices(heads, query) ? heads : scores);
}

const fuseProducts: Rule = (op, build) => {
  const softmax = softmaxBefore(op);
  if (!softmax) return undefined;
  const weights = operand(op, 'a');
  const group = new Group(softmax).grow(
    (link) => (link.type === 'Reshape' || isNestable(link)) && link.outputs[0].size === weights.size,
  );
  const scores = group.inputs.find(
    (x) => x.op?.type === 'BatchMatMul' && isFloatProduct(x.op) && group.owns(x) && sameMatrices(x, weights),
  );
  const first = scores?.op;
  const batch = first && batchFor(group, scores, operand(first, 'a'));
  if (!batch) return undefined;

  const factors = [
    { product: first, term: operand(first, 'a'), isFlipped: first.attrs.transposeA },
    { product: first, term: operand(first, 'b'), isFlipped: first.attrs.transposeB },
    { product: op, term: operand(op, 'b'), isFlipped: op.attrs.transposeB },
  ];
  const isWhole = (term: Term): boolean => sizeFromShape(batchOf(term)) === sizeFromShape(batch);
  // One that is broadcast keeps its shape, and so needs the batch of its own product.
  if (!factors.every(({ product, term }) => isWhole(term) || sameShape(batchOf(product.outputs[0]), batch)))
    return undefined;
  const [query, key, value] = factors.map(({ term, isFlipped }) => {
    const { x, perm } = asTranspose(
      build,
      term,
      isWhole(term) ? [...batch, ...term.shape.slice(-2)] : term.shape,
    );
    return { x, perm: isFlipped ? [...perm.slice(0, -2), ...perm.slice(-2).reverse()] : perm };
  });
  const masks = group.inputs.filter((x) => x !== scores);
  const links = group.links([scores, ...masks]).slice(0, -1);
  const shape = [...batch, ...scores.shape.slice(-2)];
  const xs = masks.map((x) => (x.size === scores.size ? build.reshape(x, shape) : x));
  const perms = [query.perm, key.perm, value.perm, [...shape.keys()]];
  const attrs = { perms, links: links.length > 0 ? links : undefined };
  const y = build.op('FusedAttention', { query: query.x, key: key.x, value: value.x, xs }, attrs);
  return build.reshape(y, op.outputs[0].shape);
};

const fuseJoin: Rule = (op, build) => {
  const x = operand(op, 'x');
  const attention = soleSource(x, 'FusedAttention');
  if (!attention) return undefined;
  const [{ shape }, perms] = [attention.outputs[0], attention.attrs.perms as Perm[]];
  const long = longAxes(shape);
  const then = [...axesOf(shape, (size) => size === 1), ...squeezedPerm(op).map((axis) => long[axis])];
  if (!sameShape(squeezed(shape), squeezed(x.shape)) || then.at(-1) !== shape.length - 1) return undefined;
  const attrs = {
    ...attention.attrs,
    perms: perms.with(
      3,
      then.map((axis) => perms[3][axis]),
    ),
  };
  return build.reshape(build.op('FusedAttention', attention.inputs, attrs), op.outputs[0].shape);
};

export function fuseAttention(program: ShapedProgram): ShapedProgram {
  return rewrite(program, (op, build) => {
    if (op.type === 'Reshape') return joinReshapes(op, build);
    return (op.type === 'Transpose' ? fuseJoin : fuseProducts)(op, build);
  });
}
