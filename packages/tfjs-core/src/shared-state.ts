import { engine } from '@isotensor/core';

const STORES = Symbol.for('isotensor.tfjs-core');
type Stores = WeakMap<object, Map<string, unknown>>;

// Keyed by core's engine, because a test runner may load core afresh and keep its globals.
const stores = ((globalThis as { [STORES]?: Stores })[STORES] ??= new WeakMap());
const store = stores.get(engine()) ?? new Map<string, unknown>();
stores.set(engine(), store);

/** One value for all the copies of this package that aliases have installed. The first to ask makes it. */
export function sharedState<T>(name: string, make: () => T): T {
  if (!store.has(name)) store.set(name, make());
  return store.get(name) as T;
}
