// The slow part of preparing the software GPUs. A program of its own, so that it can run under a lock.
import { attempt, install } from '../workspace.mjs';
import { isGlBuilt } from './prepare.mjs';
import { findProgram, installPackages } from './system.mjs';

install();
installPackages();
if (!isGlBuilt() && findProgram('Xvfb')) {
  console.error('Building headless-gl…');
  // From source, since its install script would otherwise look for a binary to download.
  const env = { npm_config_build_from_source: 'true', JOBS: 'max' };
  const failure = attempt('npm', ['rebuild', 'gl', '--ignore-scripts=false'], { quiet: true, env });
  if (failure) console.error(failure.output.trimEnd().split('\n').slice(-20).join('\n'));
}
