export { elu, gelu, logSigmoid, selu, sigmoid, softplus } from './activations';
export { add, addN, maximum, minimum, mul, neg, square, squaredDifference, sub } from './arithmetic';
export {
  equal,
  greater,
  greaterEqual,
  isFinite,
  isInf,
  isNaN,
  less,
  lessEqual,
  notEqual,
} from './comparison';
export { div, divNoNan, floorDiv, mod, reciprocal } from './division';
export { erf, erfc, exp, expm1, log, log1p, pow, rsqrt, sqrt } from './exponential';
export { onesLike, zerosLike } from './like';
export { bitwiseAnd, logicalAnd, logicalNot, logicalOr, logicalXor, where } from './logical';
export { abs, angle, sign } from './magnitude';
export { clipByValue, leakyRelu, prelu, relu, relu6, step } from './rectifiers';
export { ceil, floor, round } from './rounding';
export {
  acos,
  acosh,
  asin,
  asinh,
  atan,
  atan2,
  atanh,
  cos,
  cosh,
  sin,
  sinh,
  tan,
  tanh,
} from './trigonometric';
