/** @seconds 50 */
import { describeInChromium } from './in-chromium';

describeInChromium('webgpu', { runs: 1, shares: 20 });
