/** @seconds 170 */
import { describeInNode } from './in-node';

// Compiling is most of the work, and Mesa does it in two thirds of the time with no optimiser and no threads.
const env = { GALLIVM_PERF: 'nopt', LP_NUM_THREADS: '0' };

describeInNode('webgl', { runs: 1, env, largestModel: 'blazeface' });
