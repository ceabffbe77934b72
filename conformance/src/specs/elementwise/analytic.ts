// References for functions of complex numbers, from their definitions. float64 has digits to spare for that.
import { cx } from '../../authoring';
import type { Complex } from '../../authoring';

type Analytic = (z: Complex) => Complex;

const ONE: Complex = [1, 0];

/** These keep the sign of a zero, which picks the side of a branch cut. */
const plus = ([re, im]: Complex, offset: number): Complex => [re + offset, im];
const timesI: Analytic = ([re, im]) => [-im, re];
const overI: Analytic = ([re, im]) => [im, -re];
const half: Analytic = ([re, im]) => [re / 2, im / 2];

export const reciprocal: Analytic = (z) => cx.div(ONE, z);
export const sqrt: Analytic = (z) => cx.polar(Math.sqrt(cx.abs(z)), cx.angle(z) / 2);
export const expm1: Analytic = (z) => plus(cx.exp(z), -1);
export const log1p: Analytic = (z) => cx.log(plus(z, 1));
export const sigmoid: Analytic = (z) => reciprocal(plus(cx.exp(cx.neg(z)), 1));
export const pow = (a: Complex, b: Complex): Complex => cx.exp(cx.mul(b, cx.log(a)));

export const sinh: Analytic = (z) => half(cx.sub(cx.exp(z), cx.exp(cx.neg(z))));
export const cosh: Analytic = (z) => half(cx.add(cx.exp(z), cx.exp(cx.neg(z))));
export const tanh: Analytic = (z) => cx.div(sinh(z), cosh(z));
export const sin: Analytic = (z) => overI(sinh(timesI(z)));
export const cos: Analytic = (z) => cosh(timesI(z));
export const tan: Analytic = (z) => cx.div(sin(z), cos(z));

export const asin: Analytic = (z) =>
  overI(cx.log(cx.add(timesI(z), cx.mul(sqrt(plus(cx.neg(z), 1)), sqrt(plus(z, 1))))));
export const acos: Analytic = (z) => plus(cx.neg(asin(z)), Math.PI / 2);
export const asinh: Analytic = (z) => overI(asin(timesI(z)));
export const acosh: Analytic = (z) => cx.log(cx.add(z, cx.mul(sqrt(plus(z, -1)), sqrt(plus(z, 1)))));
export const atanh: Analytic = (z) => half(cx.sub(log1p(z), log1p(cx.neg(z))));
export const atan: Analytic = (z) => overI(atanh(timesI(z)));
