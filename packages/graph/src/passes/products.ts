// The sums of products that have weights and an epilogue.
import type { ShapedOp, Term } from '../compile/shaped-program';

export const CONVOLUTIONS = ['Conv2D', 'DepthwiseConv2dNative'];

/** For each, the op that also has an epilogue. */
export const FUSED_PRODUCTS: Partial<Record<string, string>> = {
  BatchMatMul: '_FusedMatMul',
  Conv2D: 'FusedConv2D',
  DepthwiseConv2dNative: 'FusedDepthwiseConv2D',
};

/** Whether an op is a float32 product without an epilogue. Its channels are last by now. */
export function isFloatProduct({ type, inputs, outputs }: ShapedOp): boolean {
  if (!FUSED_PRODUCTS[type] || outputs[0].size === 0) return false;
  return Object.values(inputs).every((term) => (term as Term).dtype === 'float32');
}

/** The one that makes a term, if nothing else needs the term. */
export function soleProduct({ op, uses }: Term): ShapedOp | undefined {
  return op && uses === 1 && isFloatProduct(op) ? op : undefined;
}

/** Whether a float32 term has one number for each channel of `y`, and broadcasts to it. */
export function isPerChannel({ dtype, shape, size }: Term, y: Term): boolean {
  const channels = y.shape.at(-1);
  return (
    dtype === 'float32' && shape.length <= y.shape.length && size === channels && (shape.at(-1) ?? 1) === size
  );
}
