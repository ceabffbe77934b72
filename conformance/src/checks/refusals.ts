import * as tf from '@isotensor/core';
import { callOp } from '../spec';
import type { Spec } from '../spec';
import { Failure, isDeliberate, isMissingKernel, messageOf } from './failure';
import { tensorsOf } from './transfer';
import { Workbench } from './workbench';

/** The call, or reading its result, ends in an error that was thrown on purpose, and nothing is left behind. */
export function checkRefusal(spec: Spec, args: readonly unknown[], { disposed = false } = {}): Promise<void> {
  return Workbench.use(async (bench) => {
    const inputs = bench.upload(args);
    if (disposed) tf.dispose([...tensorsOf(inputs).values()]);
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
