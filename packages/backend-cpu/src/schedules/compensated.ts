// A float sum that also carries what its roundings lost, for sums that must run in one line (Knuth's TwoSum).
import { type Float, select } from '@isotensor/kernels';

/** `sum + term`, and `lost` plus exactly what that addition rounded away. */
export function addCompensated(sum: Float, lost: Float, term: Float): [sum: Float, lost: Float] {
  const next = sum.add(term);
  const taken = next.sub(sum);
  return [next, lost.add(sum.sub(next.sub(taken)).add(term.sub(taken)))];
}

/** Once a sum has met an infinity, its loss is NaN and says nothing. */
export function compensatedTotal(sum: Float, lost: Float): Float {
  return select(lost.eq(lost), sum.add(lost), sum);
}
