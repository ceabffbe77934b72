import { existsSync } from 'node:fs';
import path from 'node:path';
import { isInstalled, root, run } from '../workspace.mjs';
import { findChromium, findProgram, findSwiftShader, adviceFor, lacksPackages } from './system.mjs';

export function isGlBuilt() {
  return existsSync(path.join(root, 'node_modules', 'gl', 'build', 'Release', 'webgl.node'));
}

function setUp() {
  if (isInstalled() && isGlBuilt() && !lacksPackages()) return;
  const script = path.join(root, 'tools', 'scripts', 'gpus', 'set-up.mjs');
  // Commands that start together must not install or compile into one folder at once.
  if (findProgram('flock')) run('flock', [script, process.execPath, script]);
  else run(process.execPath, [script]);
}

/**
 * Installs and builds what the software GPUs need, as far as this user may, and says what is left to do.
 * Gives those of 'webgl', 'webgpu' and 'chromium' that cannot start.
 */
export function prepareGpus() {
  const isNested = process.env.ISOTENSOR_SOFTWARE_GPU !== undefined;
  if (!isNested) setUp();
  const ready = {
    webgl: isGlBuilt() && findProgram('Xvfb'),
    webgpu: findSwiftShader(),
    chromium: findChromium(),
  };
  const lacking = Object.keys(ready).filter((need) => !ready[need]);
  if (lacking.length > 0 && !isNested) console.error(adviceFor(lacking));
  return lacking;
}
