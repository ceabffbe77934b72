/** @seconds 260 */
import { describeInChromium } from './in-chromium';

describeInChromium('webgl', { runs: 1 });
