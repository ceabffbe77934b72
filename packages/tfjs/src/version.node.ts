import { version as common } from './version';

/** The release of TensorFlow.js that each part stands in for, and under `isotensor` our own version. */
export const version = { ...common, 'tfjs-node': common.tfjs };
