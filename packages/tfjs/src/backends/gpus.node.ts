// In Node a GPU backend is loaded only where what it runs on is installed, so that nobody else waits for it.
import { findBackendFactory } from '@isotensor/core';
import type * as WebGl from '@isotensor/backend-webgl';
import { isInstalled } from '../installed.node';
import { setPriority } from './priority';
import { settings } from './settings';

// Unlike one from createRequire, this `require` is followed by bundlers, which so keep to one copy of core.
declare const require: (name: string) => unknown;

const BELOW_CPU = 0;

/** `gl` and `webgpu` may be there for another purpose, so these backends wait to be named in `setBackend`. */
function offer(name: string, load: () => unknown): void {
  const wasImported = findBackendFactory(name) !== null;
  load();
  if (!wasImported) setPriority(name, BELOW_CPU);
}

if (isInstalled('gl')) {
  offer('webgl', () => {
    settings.configureWebGl = (require('@isotensor/backend-webgl') as typeof WebGl).configureWebGl;
  });
}
if (isInstalled('webgpu')) offer('webgpu', () => require('@isotensor/backend-webgpu'));

// Bundlers let a package be missing only inside of `try`.
try {
  require('@isotensor/backend-cuda');
} catch (error) {
  if (isInstalled('@isotensor/backend-cuda')) throw error;
}
