// Installs, builds, and runs every test. Arguments go to Jest.
import path from 'node:path';
import { build, install, root, run } from './workspace.mjs';

install();
build('bundle', 'types');
run(process.execPath, [path.join(root, 'node_modules', 'jest', 'bin', 'jest.js'), ...process.argv.slice(2)]);
