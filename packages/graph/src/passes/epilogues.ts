import type { NamedAttrs } from '@isotensor/core';
import { sameShape } from '@isotensor/core/backend';
import {
  operand,
  type Operands,
  type ShapedOp,
  type ShapedProgram,
  type Term,
} from '../compile/shaped-program';
import { isDear, isNestable } from './elementwise';
import { findChains } from './fuse-elementwise';
import type { Group } from './group';
import { FUSED_PRODUCTS, isFloatProduct, isPerChannel } from './products';
import { type Builder, rewrite, unreshaped } from './rewrite';

const FUSED = Object.values(FUSED_PRODUCTS) as string[];

/** An epilogue's code is repeated for each sum that a tile holds. */
const MAX_DEAR_LINKS = 3;

/** Whether an op is a product into whose epilogue more can still go. */
function isOpen(op: ShapedOp | undefined): boolean {
  if (!op) return false;
  return FUSED.includes(op.type) ? op.attrs.activation === 'linear' && !op.attrs.links : isFloatProduct(op);
}

const openProduct = ({ op, uses }: Term): ShapedOp | undefined => (uses === 1 && isOpen(op) ? op : undefined);

function extended(build: Builder, product: ShapedOp, inputs: Operands, attrs?: NamedAttrs): Term {
  const type = FUSED_PRODUCTS[product.type] ?? product.type;
  return build.op(
    type,
    { ...product.inputs, ...inputs },
    { ...product.attrs, activation: 'linear', ...attrs },
  );
}

/** The sums keep their order: the product, the bias, the residual. */
function fuseAddend(build: Builder, sums: Term, addend: Term): Term | undefined {
  const product = openProduct(sums);
  if (!product || product.inputs.residual || addend.dtype !== 'float32') return undefined;
  if (!product.inputs.bias && isPerChannel(addend, sums)) return extended(build, product, { bias: addend });
  return sameShape(addend.shape, sums.shape) ? extended(build, product, { residual: addend }) : undefined;
}

function activationOf({ type, attrs, inputs, outputs }: ShapedOp): string | undefined {
  if (type === 'ClipByValue') {
    return Object.is(attrs.clipValueMin, 0) && attrs.clipValueMax === 6 ? 'relu6' : undefined;
  }
  if (type === 'Prelu') {
    const fits = isPerChannel(inputs.alpha as Term, inputs.x as Term);
    return fits && sameShape((inputs.x as Term).shape, outputs[0].shape) ? 'prelu' : undefined;
  }
  return ['Relu', 'Relu6', 'Elu', 'Sigmoid', 'LeakyRelu'].includes(type) ? type.toLowerCase() : undefined;
}

/** Has matrix products and convolutions add their bias and residual. */
export function fuseAddends(program: ShapedProgram): ShapedProgram {
  return rewrite(program, (op, build) => {
    if (op.type !== 'Add') return undefined;
    const [a, b] = [operand(op, 'a'), operand(op, 'b')];
    return fuseAddend(build, a, b) ?? fuseAddend(build, b, a);
  });
}

/** Whether a chain needs only numbers and the result of a product, and is more than a named activation. */
function isActivation(chain: Group): boolean {
  const {
    ops,
    result,
    inputs: [x, ...others],
  } = chain;
  if (others.length > 0 || !chain.owns(x) || result.dtype !== 'float32') return false;
  if (!ops.every(isNestable) || ops.filter(isDear).length > MAX_DEAR_LINKS) return false;
  const sums = unreshaped(x);
  return (sums === x || sums.uses === 1) && isOpen(sums.op) && (ops.length > 1 || !activationOf(ops[0]));
}

/** Has them apply their activation, be it one op or a chain such as gelu or hard swish. */
export function fuseActivations(program: ShapedProgram): ShapedProgram {
  const chains = findChains(program).filter(isActivation);
  const chained = new Set(chains.flatMap(({ ops }) => ops));
  const byLast = new Map(
    chains.map((chain) => [chain.ops[0], { x: chain.inputs[0], links: chain.links(chain.inputs) }]),
  );
  return rewrite(program, (op, build) => {
    const { x, links } = byLast.get(op) ?? {};
    if (x) {
      const product = unreshaped(x).op as ShapedOp;
      return build.reshape(extended(build, product, {}, { links }), op.outputs[0].shape);
    }
    const activation = chained.has(op) ? undefined : activationOf(op);
    const product = activation && openProduct(operand(op, 'x'));
    if (!product) return undefined;
    const attrs = { activation, leakyreluAlpha: op.attrs.alpha };
    return extended(build, product, { preluActivationWeights: op.inputs.alpha }, attrs);
  });
}
