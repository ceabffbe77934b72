// For backends whose memory is not the host's: where values are, and whether an op fetches them.
import * as tf from '@isotensor/core';
import { peek } from '@isotensor/core/backend';

const apart = new WeakMap<object, boolean>();

export function isHeldByHost(tensor: tf.Tensor): boolean {
  return tensor.dtype === 'complex64' || peek(tensor) !== undefined;
}

/** Whether the active backend keeps what its kernels make out of the host's sight. */
export function hasOwnMemory(): boolean {
  const backend = tf.backend();
  if (!backend.peek || !tf.getKernel('Fill', tf.getBackend())) return false;
  if (!apart.has(backend))
    apart.set(
      backend,
      tf.tidy(() => !isHeldByHost(tf.fill([4], 1))),
    );
  return apart.get(backend) === true;
}

/** The same int32 values, as a kernel's result. */
export function madeOnDevice(tensor: tf.Tensor): tf.Tensor {
  return tf.tidy(() => tf.neg(tf.neg(tensor)));
}

let readBack = false;

/** Calls an op, and notes whether it reads anything back from the device. */
export async function watchingReads<T>(call: () => T): Promise<Awaited<T>> {
  if (!hasOwnMemory()) return await call();
  const backend: Pick<tf.Backend, 'read' | 'readSync'> = tf.backend();
  const restores = (['read', 'readSync'] as const).map((name) => {
    const [method, own] = [backend[name], Object.getOwnPropertyDescriptor(backend, name)];
    const value = (dataId: tf.DataId): unknown => {
      readBack = true;
      return method && Reflect.apply(method, backend, [dataId]);
    };
    if (method) Object.defineProperty(backend, name, { value, configurable: true });
    return () => (own ? Object.defineProperty(backend, name, own) : Reflect.deleteProperty(backend, name));
  });
  try {
    return await call();
  } finally {
    for (const restore of restores) restore();
  }
}

/** Whether any op has read from the device since this was last asked. */
export function takeReadBack(): boolean {
  const was = readBack;
  readBack = false;
  return was;
}
