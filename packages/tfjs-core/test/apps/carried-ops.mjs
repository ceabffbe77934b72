// The real tfjs-core, which finds our engine and takes it for its own, as the copies in its sisters do.
import '@isotensor/tfjs-core';
import tf from '@tensorflow/tfjs-core';

export default tf;
