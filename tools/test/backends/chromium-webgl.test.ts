/** @seconds 60 */
import { describeInChromium } from './in-chromium';

describeInChromium('webgl', { runs: 1, shares: 20 });
