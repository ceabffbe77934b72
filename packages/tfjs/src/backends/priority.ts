import { findBackendFactory, registerBackend, removeBackend } from '@isotensor/core';

/** Changes where a backend that has not started stands among those that `ready` chooses from. */
export function setPriority(name: string, priority: number): void {
  const factory = findBackendFactory(name);
  if (!factory) return;
  removeBackend(name);
  registerBackend(name, factory, priority);
}
