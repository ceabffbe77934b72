import type { NamedAttrs } from '@isotensor/core';
import { sameShape } from '@isotensor/core/backend';
import {
  operand,
  type Operands,
  type ShapedOp,
  type ShapedProgram,
  type Term,
} from '../compile/shaped-program';
import { FUSED_PRODUCTS, isPerChannel, soleProduct } from './products';
import { type Builder, rewrite, soleProducer } from './rewrite';

const FUSED = Object.values(FUSED_PRODUCTS) as string[];

/** The product that makes a term, if more can still go into its epilogue. */
function openProduct(term: Term): ShapedOp | undefined {
  const fused = soleProducer(term, ...FUSED);
  return fused?.attrs.activation === 'linear' ? fused : soleProduct(term);
}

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

/** Has matrix products and convolutions add their bias and residual, and apply their activation. */
export function fuseEpilogues(program: ShapedProgram): ShapedProgram {
  return rewrite(program, (op, build) => {
    if (op.type === 'Add') {
      const [a, b] = [operand(op, 'a'), operand(op, 'b')];
      return fuseAddend(build, a, b) ?? fuseAddend(build, b, a);
    }
    const activation = activationOf(op);
    const product = activation && openProduct(operand(op, 'x'));
    if (!product) return undefined;
    const attrs = { activation, leakyreluAlpha: op.attrs.alpha };
    return extended(build, product, { preluActivationWeights: op.inputs.alpha }, attrs);
  });
}
