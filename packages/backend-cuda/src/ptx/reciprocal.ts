// A GPU has no instruction that divides integers: `div` becomes about twenty. A divisor that the host knows
// becomes a multiplier and two shifts instead (Granlund and Montgomery, 1994, figure 4.1):
//   t = mulHigh(multiplier, n);  n / divisor = (t + ((n - t) >> firstShift)) >> secondShift

const ceilLog2 = (divisor: number): number => 32 - Math.clz32(divisor - 1);

/** Each part, from a uint32. PTX shifts by 32 or more to 0, which is our quotient for a divisor of 0. */
export const RECIPROCAL = {
  multiplier(divisor: number): number {
    if (divisor === 0) return 0;
    const excess = 2 ** ceilLog2(divisor) - divisor;
    // Long division in two steps, so that every number on the way is exact.
    const high = Math.floor((excess * 65536) / divisor);
    return high * 65536 + Math.floor(((excess * 65536 - high * divisor) * 65536) / divisor) + 1;
  },
  firstShift: (divisor: number): number => (divisor === 1 ? 0 : 1),
  secondShift: (divisor: number): number => (divisor === 0 ? 32 : Math.max(ceilLog2(divisor) - 1, 0)),
};

export type ReciprocalPart = keyof typeof RECIPROCAL;
