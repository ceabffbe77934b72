import { findBackendFactory, type KernelBackend } from '@isotensor/tfjs-core';

/** The type of a class of TensorFlow.js's backends. What `new` gives is one of ours. */
export type BackendClass<Args extends unknown[] = []> = new (...args: Args) => KernelBackend;

/** A class whose `new` starts the backend of this name, for an app that registers it under a name of its own. */
export function backendClass<Args extends unknown[]>(
  name: string,
  prepare?: (...args: Args) => void,
): BackendClass<Args> {
  function start(...args: Args): unknown {
    prepare?.(...args);
    const factory = findBackendFactory(name);
    if (!factory)
      throw new Error(`The backend '${name}' is not registered, so no other can be made from it.`);
    return factory();
  }
  return start as unknown as BackendClass<Args>;
}
