// What the outside suites are run on: the built packages, as a user imports them, on the backend in BACKEND.
import * as tf from '@isotensor/core';

const { BACKEND = 'cpu' } = process.env;
await import(`@isotensor/backend-${BACKEND}`);
if (!(await tf.setBackend(BACKEND))) throw new Error(`'${BACKEND}' did not start.`);

export default tf;
