import path from 'node:path';
import { runInChromium } from '../../src/browser/chromium';
import { runConformanceInChromium } from '../../src/conformance/in-chromium';
import { root } from '../built';
import { canRun } from '../software-gpus';
import { expectConforming, runsOr } from './conformance';
import { shared, testWithShared, TIME_LIMIT } from './process';

/** Unless FULL_SIZE is set, the pages with and without isolation each take one of so many shares of the ops. */
export function describeInChromium(backend, { runs, shares }) {
  (canRun('chromium') ? describe : describe.skip)(`${backend} in Chromium`, () => {
    test.each([
      ['without', false, 1],
      ['with', true, 2],
    ])(
      'conforms %s cross-origin isolation',
      async (_, isolated, share) => {
        const shard = process.env.FULL_SIZE ? undefined : [share, shares];
        const options = { runs: runsOr(runs), shard };
        expectConforming(await runConformanceInChromium(backend, options, { isolated, packages: 'built' }));
      },
      TIME_LIMIT,
    );

    testWithShared('models', 'real models match their references, run after run', async () => {
      const names = process.env.FULL_SIZE
        ? ['blazeface', 'selfie', 'movenet-lightning', 'centernet']
        : ['blazeface'];
      const folders = { cases: path.join(shared, 'models'), packages: path.join(root, 'node_modules') };
      const page = path.join(__dirname, 'models-page.ts');
      expect(await runInChromium(page, { argument: { backend, names }, folders, packages: 'built' })).toEqual(
        names,
      );
    });
  });
}
