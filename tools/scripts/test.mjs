// Installs, builds, and runs every test with the software GPUs switched on. Arguments go to Jest.
import path from 'node:path';
import { runWithSoftwareGpus } from './gpus/environment.mjs';
import { build, install, root } from './workspace.mjs';

/** The suites make much short-lived garbage. Jest's workers inherit this. */
const YOUNG_HEAP = '--max-semi-space-size=64';

install();
build('bundle', 'types');
const jest = path.join(root, 'node_modules', 'jest', 'bin', 'jest.js');
await runWithSoftwareGpus(process.execPath, [YOUNG_HEAP, jest, ...process.argv.slice(2)], { cwd: root });
