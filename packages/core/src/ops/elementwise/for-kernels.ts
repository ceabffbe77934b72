export { GELU, Gelu, SELU } from './activations';
export { AddN } from './arithmetic';
export { Select } from './logical';
export { ClipByValue, LeakyRelu, Prelu, Step } from './rectifiers';
