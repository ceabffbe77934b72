// What the suite of TensorFlow.js runs on.
import * as tf from '@tensorflow/tfjs';

await tf.setBackend('cpu');
export default tf;
