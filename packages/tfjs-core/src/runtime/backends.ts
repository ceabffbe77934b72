// Backends by the names that TensorFlow.js's apps know. Its own backend packages may load, but never register.
import '@isotensor/backend-cpu';
import * as core from '@isotensor/core';
import { registrations } from '@isotensor/core/internal';
import { faceOf, instanceOf } from './backend-face';
import type { KernelBackend } from './kernel-backend';
import { warn } from './log';
import { sharedState } from '../shared-state';

export type BackendFactory = () => KernelBackend | Promise<KernelBackend>;

const CPU_ALIASES = ['wasm', 'tensorflow'];
const GPU_NAMES = ['webgl', 'webgpu'];

const state = sharedState('backends', () => ({
  /** The name by which the CPU backend was last chosen. */
  cpuName: 'cpu',
  /** Ours that the app has removed, so that it can register them again. */
  removed: new Map<string, () => core.Backend | Promise<core.Backend>>(),
}));

/** The name that core has for a backend. */
export function coreName(name: string): string {
  return CPU_ALIASES.includes(name) ? 'cpu' : name;
}

/** Whether one of TensorFlow.js's own backends has this name. */
export function isReserved(name: string): boolean {
  return coreName(name) === 'cpu' || GPU_NAMES.includes(name);
}

export function backendNames(): string[] {
  return [...registrations.keys(), ...(registrations.has('cpu') ? CPU_ALIASES : [])];
}

/**
 * Makes a backend available. The names of TensorFlow.js's own backends stay with Isotensor's.
 * @returns false if the name is taken.
 */
export function registerBackend(name: string, factory: BackendFactory, priority = 1): boolean {
  if (isReserved(name)) {
    const ours = state.removed.get(name);
    state.removed.delete(name);
    return ours !== undefined && core.registerBackend(name, ours, priority);
  }
  if (registrations.has(name)) {
    warn(`The backend '${name}' is registered already. The first registration stays.`);
    return false;
  }
  return core.registerBackend(name, mapFactory(factory, instanceOf), priority);
}

function mapFactory<From extends object, To>(
  factory: () => From | Promise<From>,
  convert: (backend: From) => To,
): () => To | Promise<To> {
  if (typeof factory !== 'function') throw new Error('registerBackend: expected a factory function');
  return () => {
    const made = factory();
    return made && 'then' in made ? made.then(convert) : convert(made);
  };
}

/** Shuts a backend down and forgets it. Removing 'wasm' or 'tensorflow' leaves the CPU backend as 'cpu'. */
export function removeBackend(name: string): void {
  if (name !== coreName(name)) {
    if (state.cpuName === name) state.cpuName = 'cpu';
    return;
  }
  const factory = core.findBackendFactory(name);
  core.removeBackend(name);
  if (factory && isReserved(name)) state.removed.set(name, factory);
}

/**
 * Switches to a backend. 'wasm' and 'tensorflow' are other names of the CPU backend.
 * @returns whether it started. If not, the active backend stays.
 */
export async function setBackend(name: string): Promise<boolean> {
  if (GPU_NAMES.includes(name) && !registrations.has(name)) {
    console.warn(`The backend '${name}' is not here. Install and import '@isotensor/backend-${name}'.`);
    return false;
  }
  if (coreName(name) === 'cpu') state.cpuName = name;
  return core.setBackend(coreName(name));
}

/** The name of the active backend: for the CPU's, the one by which it was chosen. */
export function getBackend(): string {
  const name = core.getBackend();
  return name === 'cpu' ? state.cpuName : name;
}

export function backend(): KernelBackend {
  return faceOf(core.backend());
}

/** The backend of this name, started if that can be done at once; otherwise null. */
export function findBackend(name: string): KernelBackend {
  const instance = core.findBackend(coreName(name));
  return (instance && faceOf(instance)) as KernelBackend;
}

/** The function that starts the backend of this name, or null. */
export function findBackendFactory(name: string): BackendFactory {
  const factory = core.findBackendFactory(coreName(name));
  return (factory && mapFactory(factory, faceOf)) as BackendFactory;
}
