/** @seconds 300 */
import { REFERENCE_CASES } from '../../../packages/models/test/reference-cases';
import { describeInNode } from './in-node';

describeInNode('webgl', { runs: 8, models: REFERENCE_CASES });
