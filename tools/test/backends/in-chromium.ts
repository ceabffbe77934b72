import { runConformanceInChromium } from '../../src/conformance/in-chromium';
import { canRun } from '../software-gpus';
import { expectConforming, runsOr } from './conformance';
import { TIME_LIMIT } from './process';

/** The pages with and without isolation share out the ops, unless FULL_SIZE is set. */
export function describeInChromium(backend, { runs }) {
  (canRun('chromium') ? describe : describe.skip)(`${backend} in Chromium`, () => {
    test.each([
      ['without', false, 1],
      ['with', true, 2],
    ])(
      'conforms %s cross-origin isolation',
      async (_, isolated, half) => {
        const shard = process.env.FULL_SIZE ? undefined : [half, 2];
        const options = { runs: runsOr(runs), shard };
        expectConforming(await runConformanceInChromium(backend, options, { isolated, packages: 'built' }));
      },
      TIME_LIMIT,
    );
  });
}
