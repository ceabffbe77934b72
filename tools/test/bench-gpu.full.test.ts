/** @seconds 25 */
import { measureGpuSpeed } from '../src/bench/gpu/speed';
import { parseOptions } from '../src/bench/options';
import { faults, formatReport } from '../src/bench/report';
import { canRun } from './software-gpus';

beforeAll(() => jest.spyOn(console, 'error').mockImplementation(() => {}));

(canRun('chromium') ? test : test.skip).each(['webgpu', 'webgl'])(
  "%s races TensorFlow.js's backend, and both are counted at the browser's API",
  async (backend) => {
    const report = await measureGpuSpeed(backend, parseOptions(['--only', '128x128x128', '--rounds', '1']));
    expect(faults(report.rows)).toEqual([]);
    const { dispatches, shaders } = report.rows[0].counts;
    for (const count of [...dispatches, ...shaders]) expect([1, 2, 3]).toContain(count);
    expect(formatReport(report)).toMatch(new RegExp(`vs tfjs-${backend}.*software device`, 's'));
  },
);
