// Installs, builds, and runs every test with the software GPUs switched on. Arguments go to Jest.
import path from 'node:path';
import { runWithSoftwareGpus } from './gpus/environment.mjs';
import { build, install, root } from './workspace.mjs';

install();
build('bundle', 'types');
const jest = path.join(root, 'node_modules', 'jest', 'bin', 'jest.js');
await runWithSoftwareGpus(process.execPath, [jest, ...process.argv.slice(2)], { cwd: root });
