// What the outside suites are run on: the built packages, as a user imports them, on the backend in BACKEND.
import * as tf from '@isotensor/core';

const { BACKEND = 'cpu' } = process.env;
await import(`@isotensor/backend-${BACKEND}`);
if (!(await tf.setBackend(BACKEND))) throw new Error(`'${BACKEND}' did not start.`);

// On 'webgl', TensorFlow.js's tests of topk first set flags that keep it from computing on the CPU. We never do.
export default { env: () => ({ set() {} }), ...tf };
