// Integrals of the normal distribution.
import { GELU } from '@isotensor/core/internal';
import { type Float, float, select } from '../language';
import { polynomial } from './approximation';
import { halves, timesSignOf } from './bits';
import { expOfNonPositive, sigmoid } from './exponential';

/** erf(x) / x - 1 in x², for erf within 1.4e-9 up to 1. */
const ERF_SERIES = [
  0.12837917, -0.37612626, 0.11283579, -0.026853347, 0.005187162, -0.0007997853, 7.806903e-5,
];
/** ln(1 - erf x) in x - 1, for erf within 9.4e-9 from 1 to 4, where it rounds to 1. */
const LOG_ERFC = [-1.8496056, -2.6389627, -0.8431736, -0.04125197, 0.009426983, -0.0014565231, 8.235605e-5];
/** Their ratio is Φ(-x) · e^(x²/2) within 2.2e-8 up to 15, where Φ(-x) has underflowed. */
const TAIL_NUMERATOR = [0.5, 0.43857777, 0.18341815, 0.040687177, 0.004121991];
const TAIL_DENOMINATOR = [1, 1.6750404, 1.2033212, 0.46994662, 0.1019939, 0.010332183];

/** Within 2 ULP. */
export function erf(x: Float): Float {
  const size = x.abs().atMost(4);
  const near = polynomial(size.mul(size), ERF_SERIES).mulAdd(size, size);
  const far = float(1).sub(expOfNonPositive(polynomial(size.sub(1).rounded(), LOG_ERFC)));
  return timesSignOf(select(size.gt(1), far, near), x);
}

/** e^(rate · x²). Rounding x² would cost up to 64 ULP, so what it loses is put back, to first order. */
function bell(x: Float, rate: -0.5 | -1): Float {
  const [high, low] = halves(x);
  const square = x.mul(x).rounded();
  const lost = low.mulAdd(x.add(high), high.mul(high).sub(square).rounded());
  const rough = expOfNonPositive(square.mul(rate));
  return rough.mulAdd(lost.mul(rate), rough);
}

const tailRatio = (x: Float): Float => polynomial(x, TAIL_NUMERATOR).div(polynomial(x, TAIL_DENOMINATOR));

/** `1 - erf(x)`, which is 2Φ(-√2 x), within 10 ULP. */
export function erfc(x: Float): Float {
  const size = x.abs().atMost(10.5);
  const tail = tailRatio(size.mul(Math.SQRT2)).mul(2).mul(bell(size, -1));
  return select(x.lt(0), float(2).sub(tail), tail);
}

/** `x · Φ(x)`, within 10 ULP, also in the negative tail where `1 + erf` would cancel. */
export function gelu(x: Float): Float {
  const size = x.abs().atMost(15);
  return x.atLeast(-0).sub(size.mul(tailRatio(size)).mul(bell(size, -0.5)));
}

/** The tanh form of `gelu`, within 4 ULP or 1e-7. */
export function approximateGelu(x: Float): Float {
  const bounded = x.atLeast(-20);
  return bounded.mul(sigmoid(bounded.mul(bounded).mulAdd(GELU.cubic, GELU.linear).mul(bounded)));
}
