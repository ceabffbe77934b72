import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { list, oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { sameShape } from '../../tensor/shape';
import type { Tensor, TensorSpec } from '../../tensor/tensor';
import { inferOp, run } from '../lowering';
import { type Apply, canNest, follow, inferChain, linksAttr } from './links';

type Perm = readonly number[];

function attend<T>(
  apply: Apply<T>,
  { query, key, value }: Record<'query' | 'key' | 'value', T>,
  perms: readonly Perm[],
  toLogits: (scores: T) => T,
): T {
  const turned = (x: T, i: number): T => apply('Transpose', { x }, { perm: perms[i] });
  const [a, b, c] = [query, key, value].map(turned);
  const logits = toLogits(apply('BatchMatMul', { a, b }));
  return turned(apply('BatchMatMul', { a: apply('Softmax', { logits }), b: c }), 3);
}

/**
 * `softmax(links(query · key)) · value`. `perms` transpose the query, the key, the value and the result. `links`
 * scale and mask the scores, which are their first input, and `xs` the others.
 */
export function defineFusedAttention(): void {
  defineOp({
    name: 'FusedAttention',
    inputs: { query: slot.float, key: slot.float, value: slot.float, xs: list(slot.real) },
    outputs: oneOutput,
    attrs: {
      perms: attr.custom<readonly Perm[]>('four lists of axes', Array.isArray),
      links: linksAttr().optional(),
    },
    infer: (inputs, { perms, links }) =>
      attend<TensorSpec>(inferOp, inputs, perms, (scores) => {
        const { shape, dtype } = links ? inferChain([scores, ...inputs.xs], links, canNest) : scores;
        return dtype === 'float32' && sameShape(shape, scores.shape)
          ? scores
          : fail('the links must keep the shape and dtype of the scores');
      }),
    decompose: (inputs, { perms, links }): Tensor =>
      attend(run, inputs, perms, (scores) => (links ? follow([scores, ...inputs.xs], links, run) : scores)),
  });
}
