import * as core from '@isotensor/core';
import { newestStorage, scoped, type Storage, storageOf } from '@isotensor/core/internal';
import { isPromise } from '../helpers/values';

export interface MemoryInfo extends core.MemoryInfo {
  reasons: string[];
}

/** Counts what is alive. A complex tensor is one tensor and one buffer, and its parts' bytes are left out. */
export function memory(): MemoryInfo {
  const info = { reasons: [], ...core.memory() };
  const uses = new Map<Storage, number>();
  for (let storage = newestStorage(); storage; storage = storage.older) {
    if (!storage.planes) continue;
    for (const part of storage.planes.map(storageOf)) uses.set(part, (uses.get(part) ?? 0) + 1);
  }
  for (const [part, count] of uses) {
    info.numTensors -= count;
    if (count < part.references) continue;
    info.numDataBuffers--;
    info.numBytes -= part.bytes;
  }
  return info;
}

/** Runs a function, and disposes every tensor that it made but for those that it returns or keeps. */
export function tidy<T>(nameOrBody: string | (() => T), namedBody?: () => T): T {
  const body = typeof nameOrBody === 'string' ? namedBody : namedBody == null && nameOrBody;
  if (typeof body !== 'function') throw new Error('tidy: expected a function, or a name and a function');
  const result = scoped(body);
  // Core refuses this. Apps of TensorFlow.js do it, and work as long as they use nothing that was freed.
  if (isPromise(result))
    console.error('tidy: the function returned a promise, but its tensors are freed by now.');
  return result;
}

/** Layers keep the mask of their output on it, and count on its being disposed with it. */
type Masked = core.Tensor & { kerasMask?: core.Tensor };

function disposeWithMask(this: Masked): void {
  if (this.isDisposed) return;
  (Object.getPrototypeOf(this) as core.Tensor).dispose.call(this);
  this.kerasMask?.dispose();
}

// Only a tensor that is given a mask pays for it.
Object.defineProperty(core.Tensor.prototype, 'kerasMask', {
  configurable: true,
  set(this: core.Tensor, mask: core.Tensor | undefined): void {
    if (mask == null) return;
    Object.defineProperties(this, {
      kerasMask: { value: mask, writable: true, configurable: true, enumerable: true },
      dispose: { value: disposeWithMask, writable: true, configurable: true },
    });
  },
});
