import { type Float, select } from '../../language';

/** From `a` towards `b`. Equal ends give exactly that value, and at a share of 0 a NaN in `b` is not seen. */
export function blend(a: Float, b: Float, share: Float): Float {
  return select(share.eq(0), a, b.sub(a).mulAdd(share, a));
}
