import { activeBackend } from '../engine/backend-registry';
import { checkFunction } from '../engine/errors';
import { dispose, isThenable } from '../engine/memory';
import { scoped, tensorsIn } from '../engine/scope';
import { nextTensorId } from '../tensor/tensor';

/**
 * Runs a function once, so that the shaders that it needs are compiled, in parallel and without blocking, before
 * the first call that counts. The tensors that it makes and returns are disposed.
 * @example await precompile(() => softmax(zeros([1, 10])));
 */
export async function precompile(body: () => unknown): Promise<void> {
  checkFunction('precompile', body);
  const firstId = nextTensorId();
  const returned = scoped(body);
  const results = [...tensorsIn(isThenable(returned) ? await returned : returned)];
  dispose(results.filter(({ id, kept }) => id >= firstId && !kept));
  await activeBackend().finish?.();
}
