import { version as isotensor } from '../package.json';

/** Libraries choose what to call by these, so they name the release of TensorFlow.js that we stand in for. */
const RELEASE: string = '4.22.0';

export { RELEASE as version_cpu, RELEASE as version_wasm, RELEASE as version_webgl };

/** The release of TensorFlow.js that each part stands in for, and under `isotensor` our own version. */
export const version = {
  'tfjs-core': RELEASE,
  'tfjs-backend-cpu': RELEASE,
  'tfjs-backend-webgl': RELEASE,
  'tfjs-data': RELEASE,
  'tfjs-layers': RELEASE,
  'tfjs-converter': RELEASE,
  tfjs: RELEASE,
  isotensor,
};
