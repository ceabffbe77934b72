import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { list, oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { broadcastShapes, sameShape, type Shape } from '../../tensor/shape';
import type { TensorSpec } from '../../tensor/tensor';
import { run } from '../lowering';
import { canLink, canNest, follow, inferChain, isReduction, linksAttr } from './links';

/** A chain of elementwise ops, in one pass over memory. The result is that of the last. */
export function defineFusedElementwise(): void {
  defineOp({
    name: 'FusedElementwise',
    inputs: { xs: list(slot.real) },
    outputs: oneOutput,
    attrs: {
      links: linksAttr(),
      isNested: attr.bool('Whether it is the activation of a product.').optional(),
    },
    infer: ({ xs }, { links, isNested }) => inferChain(xs, links, isNested ? canNest : canLink),
    decompose: ({ xs }, { links }) => follow(xs, links, run),
  });
}

/**
 * A chain of elementwise ops and of reductions along the middle axis, such as a layer norm. The inputs broadcast to
 * [outer, length, inner]. A link that reduces takes all of that, and keeps its axis.
 */
export function defineFusedReduction(): void {
  defineOp({
    name: 'FusedReduction',
    inputs: { xs: list(slot.real) },
    outputs: oneOutput,
    attrs: { links: linksAttr() },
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
    decompose: ({ xs }, { links }) => follow(xs, links, run),
  });
}
