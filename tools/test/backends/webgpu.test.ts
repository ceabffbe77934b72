/** @seconds 220 */
import { REFERENCE_CASES } from '../../../packages/models/test/reference-cases';
import { describeInNode } from './in-node';

describeInNode('webgpu', { runs: 3, models: REFERENCE_CASES });
