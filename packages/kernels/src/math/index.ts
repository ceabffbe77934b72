export { activate } from './activate';
export { isFinite, isInf, isNaN } from './bits';
export { acos, asin, atan, atan2, cos, sin, tan } from './circular';
export { cosh, exp, expm1, expOfNonPositive, sigmoid, sinh, tanh } from './exponential';
export { approximateGelu, erf, erfc, gelu } from './gaussian';
export { acosh, asinh, atanh, log, log1p, softplus } from './logarithm';
export { hypot, pow } from './power';
