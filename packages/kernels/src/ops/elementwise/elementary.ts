import type { Kernel } from '../../kernel';
import { type Float, float } from '../../language';
import * as math from '../../math';
import { binary, floatMap } from './factories';

export const elementary: Kernel[] = [
  floatMap('Sqrt', (x) => x.sqrt()),
  floatMap('Rsqrt', (x) => float(1).div(x.sqrt())),
  floatMap('Exp', math.exp),
  floatMap('Expm1', math.expm1),
  floatMap('Log', math.log),
  floatMap('Log1p', math.log1p),
  floatMap('Erf', math.erf),
  floatMap('Erfc', math.erfc),
  floatMap('Sin', math.sin),
  floatMap('Cos', math.cos),
  floatMap('Tan', math.tan),
  floatMap('Asin', math.asin),
  floatMap('Acos', math.acos),
  floatMap('Atan', math.atan),
  floatMap('Sinh', math.sinh),
  floatMap('Cosh', math.cosh),
  floatMap('Tanh', math.tanh),
  floatMap('Asinh', math.asinh),
  floatMap('Acosh', math.acosh),
  floatMap('Atanh', math.atanh),
  binary('Atan2', (a, b) => math.atan2(a as Float, b as Float)),
  binary('Hypot', (a, b) => math.hypot(a as Float, b as Float)),
];
