/** @seconds 220 */
import { describeInNode } from './in-node';

describeInNode('webgpu', { runs: 3, largestModel: 'mtcnn' });
