import { install, run } from './workspace.mjs';

install();
// The boundary rule reads Nx's project graph, and checks nothing when that has not been computed.
run('nx', ['show', 'projects'], { quiet: true });
run('eslint', ['--max-warnings=0', '.']);
run('prettier', ['--check', '--log-level=warn', '.']);
