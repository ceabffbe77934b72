import { Storage } from '../tensor/storage';
import type { Backend, KernelBackend } from './backend-interface';
import { checkFunction } from './errors';
import { hintOfCopies } from './installation';
import { type KernelTable, kernelTable } from './kernel-registry';
import { disposeAfterReads } from './pending-reads';

export type BackendFactory = () => Backend | Promise<Backend>;

interface Registration {
  readonly name: string;
  readonly factory: BackendFactory;
  readonly priority: number;
  readonly table: KernelTable;
  instance?: Backend;
  starting?: Promise<boolean>;
  /** Why it did not start, the last time that it was tried. */
  failure?: string;
}

export type StartedBackend = Registration & { instance: Backend };

export const registrations = new Map<string, Registration>();
let active: StartedBackend | undefined;
/** Counts the choices of a backend, so that a slow start cannot undo a later choice. */
let choices = 0;
/** Whether an op came before any choice, and took the best backend that it could have without waiting. */
let isProvisional = false;

/**
 * Makes a backend available. It starts on first use. `ready` prefers a higher priority.
 * @returns false, leaving things as they are, if the name is taken.
 */
export function registerBackend(name: string, factory: BackendFactory, priority = 1): boolean {
  checkFunction('registerBackend', factory);
  if (registrations.has(name)) {
    console.warn(`The backend '${name}' is registered already. The first registration stays.`);
    return false;
  }
  registrations.set(name, { name, factory, priority, table: kernelTable(name) });
  return true;
}

/** Shuts a backend down and forgets it. Its tensors move to the host, and from there to the next backend. */
export function removeBackend(name: string): void {
  const entry = registration(name);
  registrations.delete(name);
  shutDown(entry);
}

function shutDown(entry: Registration): void {
  const { instance, table } = entry;
  if (active === entry) active = undefined;
  if (!instance) return;
  entry.instance = undefined;
  Storage.evacuate(instance);
  try {
    if (table.live) for (const kernel of table.kernels.values()) kernel.disposeFunc?.(instance);
  } finally {
    table.live = undefined;
    disposeAfterReads(instance);
  }
}

/**
 * Switches to a backend. One that starts synchronously is active as soon as this returns.
 * @returns whether it started.
 * @example await setBackend('cpu');
 */
export async function setBackend(name: string): Promise<boolean> {
  const entry = registration(name);
  const choice = ++choices;
  const started = start(entry);
  if (!(typeof started === 'boolean' ? started : await started)) {
    console.warn(`The backend '${name}' did not start: ${entry.failure}`);
    return false;
  }
  if (choice === choices) {
    isProvisional = false;
    activate(entry);
  }
  return true;
}

/**
 * Resolves once a backend is active: the one that was set, or else the best one that starts. A GPU that a
 * CPU plays comes last.
 */
export async function ready(): Promise<void> {
  for (const { starting } of registrations.values()) if (starting) await starting;
  if (active?.instance.isLost) shutDown(active);
  const isOpen = (): boolean => !active || isProvisional;
  for (const takesSoftware of [false, true]) {
    for (const entry of byPriority()) {
      if (takesSoftware && !entry.instance) continue;
      if (isOpen() && (await start(entry)) && isOpen() && (takesSoftware || !entry.instance?.isSoftware)) {
        isProvisional = false;
        activate(entry);
      }
    }
  }
  if (!active) throw noBackendError();
}

/** The name of the active backend. */
export function getBackend(): string {
  return activeRegistration().name;
}

/** The active backend. */
export function backend(): KernelBackend & Backend {
  return activeBackend() as KernelBackend;
}

/** The backend of this name, started if that can be done at once; otherwise null. */
export function findBackend(name: string): Backend | null {
  const entry = registrations.get(name);
  return entry && start(entry) === true ? (entry.instance ?? null) : null;
}

/** The function that a backend was registered with, or null. */
export function findBackendFactory(name: string): BackendFactory | null {
  return registrations.get(name)?.factory ?? null;
}

/** Runs `body` with another backend active. */
export function withBackend<T>(name: string, body: () => T): T {
  const previous = active;
  if (previous?.name === name) return body();
  const entry = registration(name);
  const started = start(entry);
  if (started === false) throw new Error(`The backend '${name}' did not start: ${entry.failure}`);
  if (started !== true) throw new Error(`The backend '${name}' starts slowly. Await setBackend('${name}').`);
  try {
    activate(entry);
    return body();
  } finally {
    active = previous;
  }
}

/** Runs `body` with a registration that need not be registered. */
export function withRegistration<T>(entry: StartedBackend, body: () => T): T {
  const previous = active;
  active = entry;
  try {
    return body();
  } finally {
    active = previous;
  }
}

/** The active backend, without starting one. */
export function startedBackend(): Backend | undefined {
  return active?.instance;
}

export function activeBackend(): Backend {
  return activeRegistration().instance;
}

export function activeRegistration(): StartedBackend {
  return active ?? activateBestAtOnce();
}

/** Without an `await`, the best backend is the best one that starts synchronously. */
function activateBestAtOnce(): StartedBackend {
  const candidates = byPriority();
  const entry =
    candidates.find((candidate) => start(candidate) === true && !candidate.instance?.isSoftware) ??
    candidates.find(({ instance }) => instance);
  if (!entry) throw noBackendError();
  isProvisional = true;
  return activate(entry);
}

function registration(name: string): Registration {
  const entry = registrations.get(name);
  if (entry) return entry;
  const known = [...registrations.keys()].join(', ') || 'none';
  throw new Error(
    `No backend is registered as '${name}' (registered: ${known}). Import its package first.${hintOfCopies()}`,
  );
}

function byPriority(): Registration[] {
  return [...registrations.values()].sort((a, b) => b.priority - a.priority);
}

function start(entry: Registration): boolean | Promise<boolean> {
  if (entry.instance?.isLost) shutDown(entry);
  if (entry.instance) return true;
  if (entry.starting) return entry.starting;
  const failed = (error: unknown): boolean => {
    entry.starting = undefined;
    entry.failure = error instanceof Error ? error.message : String(error);
    return false;
  };
  const succeeded = (instance: Backend): boolean => {
    if (!instance) return failed('its factory returned nothing');
    if (registrations.get(entry.name) !== entry) {
      instance.dispose();
      return failed('it was removed while it was starting');
    }
    entry.starting = undefined;
    entry.instance = instance;
    return true;
  };
  try {
    const made = entry.factory();
    return made && 'then' in made ? (entry.starting = made.then(succeeded, failed)) : succeeded(made);
  } catch (error) {
    return failed(error);
  }
}

function activate(entry: Registration): StartedBackend {
  const started = (active = entry as StartedBackend);
  const { table, instance } = started;
  if (table.live !== instance) {
    table.live = instance;
    for (const kernel of [...table.kernels.values()]) kernel.setupFunc?.(instance);
  }
  return started;
}

function noBackendError(): Error {
  const reasons = byPriority().map(
    ({ name, starting, failure }) =>
      `'${name}': ${starting ? 'still starting, so await ready() first' : failure}`,
  );
  return new Error(
    reasons.length === 0
      ? `No backend is registered. Install one and import it: import '@isotensor/backend-cpu'.${hintOfCopies()}`
      : `No backend is available. ${reasons.join('; ')}`,
  );
}
