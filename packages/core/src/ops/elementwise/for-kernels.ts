export { GELU, Gelu, SELU } from './activations';
export { AddN } from './arithmetic';
export {
  canLink,
  canNest,
  FusedElementwise,
  FusedReduction,
  inferOp,
  isReduction,
  MAX_LINKS,
  MAX_OPERANDS,
} from './chain';
export type { Link } from './chain';
export { Select } from './logical';
export { ClipByValue, LeakyRelu, Prelu, Step } from './rectifiers';
