/** @seconds 60 */
import path from 'node:path';
import { runOn, TIME_LIMIT } from './backends/process';
import { bundleProgram, root } from './built';
import { canRun } from './software-gpus';

const shake = bundleProgram(path.join(root, 'tools/src/shake/main.ts'), 'shake-in-test');

const ON_GPUS = ['soak', 'overlap', 'refusal', 'switching'];
const ON_CPU = ['soak', 'overlap', 'workers', 'server', 'huge', 'refusal', 'switching'];

for (const backend of ['cpu', 'webgpu', 'webgl', 'cuda']) {
  (backend === 'cpu' || canRun(backend) ? test : test.skip)(
    `${backend} stands the short shake`,
    () => {
      const printed = runOn(backend, [shake, backend, '--short', '--seed', '1']);
      const passed = [...printed.matchAll(/^\w+ (\w+): passed/gm)].map(([, part]) => part);
      expect(passed).toEqual(backend === 'cpu' ? ON_CPU : ON_GPUS);
    },
    TIME_LIMIT,
  );
}
