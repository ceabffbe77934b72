// The real @tensorflow/tfjs-core and its CPU backend, kept apart from the globals that the drop-in uses.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

function load(name, modules, ownGlobal) {
  const module = { exports: {} };
  const run = new Function(
    'module',
    'exports',
    'require',
    'global',
    readFileSync(require.resolve(name), 'utf8'),
  );
  run(module, module.exports, (wanted) => modules[wanted] ?? createRequire(__filename)(wanted), ownGlobal);
  return module.exports;
}

const ownGlobal = { process };
export const real = load('@tensorflow/tfjs-core', {}, ownGlobal);
load('@tensorflow/tfjs-backend-cpu', { '@tensorflow/tfjs-core': real }, ownGlobal);
real.env().set('PROD', true);
