/** @seconds 30 */
import { describeInChromium } from './in-chromium';

describeInChromium('cpu', { runs: 1, shares: 8 });
