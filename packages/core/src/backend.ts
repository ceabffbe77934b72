// `@isotensor/core/backend`: what kernels and backends need beyond the public ops.
import './ops';

export { OpDefinition } from './definition/define-op';
export type { NamedSlot } from './definition/define-op';
export { getOpDefinition } from './definition/op-registry';
export type { Attrs, AttrValues, Filled, Results, Slots } from './definition/types';
export { activeBackend } from './engine/backend-registry';
export { decomposed } from './engine/dispatch';
export { fail } from './engine/errors';
export { ARRAY_OF } from './tensor/dtype';
export type { DeviceDataType } from './tensor/dtype';
export { adopt, bufferOf, fromValues, peek, stringBytes, view } from './tensor/make';
export {
  broadcastShapes,
  resolveAxes,
  resolveAxis,
  sameShape,
  sizeFromShape,
  stridesOf,
} from './tensor/shape';
export type { Shape } from './tensor/shape';
