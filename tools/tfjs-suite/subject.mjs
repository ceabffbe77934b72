// What TensorFlow.js's tests are run on: the built packages, as a user imports them.
import * as tf from '@isotensor/core';
import '@isotensor/backend-cpu';

export default tf;
