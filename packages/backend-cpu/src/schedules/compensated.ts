// Kahan's summation, for sums that must run in one line. Its error does not grow with their length.
import { type Float, float, type Local, select } from '@isotensor/kernels';
import { vectorLocal } from '../vector/instructions';

/** `sum + term`, with what earlier roundings `lost` made up for, and what is lost now. */
export function addCompensated(sum: Float, lost: Float, term: Float): [sum: Float, lost: Float] {
  const corrected = term.add(lost);
  const next = sum.add(corrected);
  const rest = corrected.sub(next.sub(sum));
  // Beside an infinity the rest means nothing, and would turn it into NaN.
  return [next, select(rest.abs().lt(Infinity), rest, 0)];
}

/** A vector of such sums, in registers. */
export class CompensatedSum {
  readonly sum: Local<'float32'> = vectorLocal(float(0));
  private readonly lost = vectorLocal(float(0));

  add(term: Float): void {
    const [sum, lost] = addCompensated(this.sum.get(), this.lost.get(), term);
    this.sum.set(sum);
    this.lost.set(lost);
  }
}
