/** @seconds 60 */
import path from 'node:path';
import { buildSync } from 'esbuild';
import { runOn, TIME_LIMIT } from './backends/process';
import { root } from './built';
import { canRun } from './software-gpus';

const outfile = path.join(root, 'tools/dist/shake-in-test.mjs');

beforeAll(() =>
  buildSync({
    entryPoints: [path.join(root, 'tools/src/shake/main.ts')],
    outfile,
    bundle: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    tsconfig: path.join(root, 'tsconfig.base.json'),
  }),
);

const ON_GPUS = ['soak', 'overlap', 'refusal', 'switching'];
const ON_CPU = ['soak', 'overlap', 'workers', 'server', 'huge', 'refusal', 'switching'];

for (const backend of ['cpu', 'webgpu', 'webgl', 'cuda']) {
  (backend === 'cpu' || canRun(backend) ? test : test.skip)(
    `${backend} stands the short shake`,
    () => {
      const printed = runOn(backend, [outfile, backend, '--short', '--seed', '1']);
      const passed = [...printed.matchAll(/^\w+ (\w+): passed/gm)].map(([, part]) => part);
      expect(passed).toEqual(backend === 'cpu' ? ON_CPU : ON_GPUS);
    },
    TIME_LIMIT,
  );
}
