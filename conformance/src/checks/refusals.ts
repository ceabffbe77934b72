import * as tf from '@isotensor/core';
import { anyZero, exact } from '../accuracy';
import type { NdArray } from '../reference/nd-array';
import { callOp } from '../spec';
import type { Spec } from '../spec';
import { compare } from './compare';
import { isHeldByHost, madeOnDevice } from './device';
import { Failure, isDeliberate, isMissingKernel, messageOf } from './failure';
import { fromTensor, tensorsOf, toTensor } from './transfer';
import { Workbench } from './workbench';

export interface RefusalOptions {
  readonly disposed?: boolean;
  /** For a fault in the values of integers: what the op may do instead, if the host cannot see them. */
  readonly unseen?: NdArray | 'anything';
  /** Whether those integers are a kernel's result, and not fresh from the host. */
  readonly computed?: boolean;
}

function computedTensor(x: NdArray): tf.Tensor {
  return x.dtype === 'int32' ? tf.tidy(() => madeOnDevice(toTensor(x))) : toTensor(x);
}

/** The call, or reading its result, ends in an error that was thrown on purpose, and nothing is left behind. */
export function checkRefusal(
  spec: Spec,
  args: readonly unknown[],
  options: RefusalOptions = {},
): Promise<void> {
  const { disposed, unseen, computed } = options;
  return Workbench.use(async (bench) => {
    const inputs = bench.upload(args, computed ? computedTensor : toTensor);
    const tensors = [...tensorsOf(inputs).values()];
    if (unseen && tensors.some((x) => x.dtype === 'int32' && !isHeldByHost(x))) {
      if (unseen === 'anything') return;
      bench.soil([unseen]);
      const [result] = bench.adopt(await callOp(spec, inputs)).values();
      const difference = compare(await fromTensor(result), unseen, anyZero(exact));
      if (difference)
        throw new Failure(`With its integers only on the device, the result ${difference.text}`);
      return;
    }
    if (disposed) tf.dispose(tensors);
    try {
      const results = bench.adopt(await callOp(spec, inputs));
      await Promise.all([...results.values()].map((tensor) => tensor.data()));
    } catch (error) {
      if (isMissingKernel(error)) throw error;
      if (isDeliberate(error)) return;
      throw new Failure(`Failed by accident, where it should refuse: ${messageOf(error)}`);
    }
    throw new Failure('Gave a result, where it should refuse.');
  });
}
