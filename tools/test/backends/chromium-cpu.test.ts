/** @seconds 60 */
import { describeInChromium } from './in-chromium';

describeInChromium('cpu', { runs: 2 });
