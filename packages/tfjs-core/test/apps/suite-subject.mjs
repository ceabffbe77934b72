// What TensorFlow.js's own tests are run on: the whole drop-in, built.
import * as tf from '@isotensor/tfjs';

await tf.setBackend('cpu');

export default tf;
