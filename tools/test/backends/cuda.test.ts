/** @seconds 110 */
import { readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { canUseNvidia } from '../../scripts/gpus/nvidia.mjs';
import { compilePrograms } from '../cuda-stand-in/compiled';
import { uncheckedInstructions } from '../cuda-stand-in/coverage';
import { describeInNode } from './in-node';
import { runOn, TIME_LIMIT } from './process';

const ptx = path.join(tmpdir(), `isotensor-ptx-${process.pid}`);
afterAll(() => rmSync(ptx, { recursive: true, force: true }));

describeInNode('cuda', {
  runs: 1,
  largestModel: 'blazeface',
  env: { ISOTENSOR_PTX_DIR: ptx },
  more() {
    (canUseNvidia('ptxas') ? test : test.skip)(
      "NVIDIA's assembler takes every kernel of those suites",
      () => {
        expect(readdirSync(ptx).length).toBeGreaterThan(500);
        runOn('cuda', ['tools/scripts/check-ptx.mjs', ptx]);
      },
      TIME_LIMIT,
    );
    (canUseNvidia('nvcc') ? test : test.skip)(
      "the stand-in is checked against NVIDIA's compiler on every instruction of that run",
      () => {
        expect(readdirSync(ptx).length).toBeGreaterThan(500);
        expect(uncheckedInstructions(ptx, compilePrograms())).toEqual([]);
      },
    );
  },
});
