import { runConformanceInChromium } from '../../src/conformance/in-chromium';
import { canRun } from '../software-gpus';
import { expectConforming, runsOr } from './conformance';
import { TIME_LIMIT } from './process';

/** With `halves`, the pages with and without isolation share out the ops, unless FULL_SIZE is set. */
export function describeInChromium(backend, { runs, halves }) {
  (canRun('chromium') ? describe : describe.skip)(`${backend} in Chromium`, () => {
    test.each([
      ['without', false, 1],
      ['with', true, 2],
    ])(
      'conforms %s cross-origin isolation',
      async (_, isolated, half) => {
        const shard = halves && !process.env.FULL_SIZE ? [half, 2] : undefined;
        const options = { runs: runsOr(runs), shard };
        expectConforming(await runConformanceInChromium(backend, options, { isolated, packages: 'built' }));
      },
      TIME_LIMIT,
    );
  });
}
