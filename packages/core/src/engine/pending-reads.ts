// A backend that is removed must still deliver the values that it has been asked for.
import type { Backend } from './backend-interface';

const pending = new WeakMap<Backend, Set<Promise<unknown>>>();

export async function whileReading<T>(backend: Backend, read: Promise<T>): Promise<T> {
  const reads = pending.get(backend) ?? new Set();
  pending.set(backend, reads.add(read));
  try {
    return await read;
  } finally {
    reads.delete(read);
  }
}

/** At once, if there are none, or if they cannot succeed any more. */
export function disposeAfterReads(backend: Backend): void {
  const reads = pending.get(backend);
  if (!reads?.size || backend.isLost) backend.dispose();
  else
    Promise.allSettled(reads)
      .then(() => backend.dispose())
      .catch(console.warn);
}
