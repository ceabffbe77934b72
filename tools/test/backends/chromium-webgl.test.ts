/** @seconds 200 */
import { describeInChromium } from './in-chromium';

describeInChromium('webgl', { runs: 2 });
