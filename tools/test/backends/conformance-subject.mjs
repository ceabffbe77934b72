import tf from './subject.mjs';

export default tf.getBackend();
