/** @seconds 200 */
import { describeInChromium } from './in-chromium';

describeInChromium('webgpu', { runs: 1 });
