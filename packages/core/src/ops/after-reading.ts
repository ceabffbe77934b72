import { publicOp } from '../engine/public-op';
import type { TypedArray } from '../tensor/dtype';
import { retain } from '../tensor/make';
import type { Tensor } from '../tensor/tensor';

/**
 * Runs an op that has to wait for values. `start` checks the arguments, and gives the tensors to read and
 * to keep meanwhile, whatever becomes of the caller's. No scope is open during the wait.
 */
export async function afterReading<T>(
  name: string,
  start: () => { read: Tensor[]; keep?: Tensor[] },
  finish: (values: TypedArray[], tensors: Tensor[]) => T,
): Promise<T> {
  const held: Tensor[] = [];
  try {
    const readCount = publicOp(name, () => {
      const { read, keep = [] } = start();
      for (const tensor of [...read, ...keep]) held.push(retain(tensor));
      return read.length;
    })();
    const values = await Promise.all(held.slice(0, readCount).map((tensor) => tensor.data()));
    return publicOp(name, finish)(values, held);
  } finally {
    for (const tensor of held) tensor.dispose();
  }
}
