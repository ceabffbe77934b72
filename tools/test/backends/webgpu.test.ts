/** @seconds 220 */
import { REFERENCE_CASES } from '../../../packages/models/test/reference-cases';
import { describeInNode } from './in-node';

describeInNode('webgpu', { runs: 6, models: REFERENCE_CASES });
