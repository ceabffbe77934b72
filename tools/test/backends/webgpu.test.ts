/** @seconds 110 */
import { describeInNode } from './in-node';

describeInNode('webgpu', { runs: 1, largestModel: 'blazeface' });
