// Promises that are not about one op's values, as cases of the suite.
import * as tf from '@isotensor/core';
import { addressOf, tryEach } from '../case';
import type { Case } from '../case';
import { Failure, isMissingKernel, messageOf } from '../checks/failure';
import { format } from '../checks/format';
import { Workbench } from '../checks/workbench';

/** Undoes a change to a registry when the case is over, however it ends. */
export type Defer = (undo: () => unknown) => void;

/** The tensors that a check makes are freed for it. Whatever else it leaves is a leak. */
export function contracts(op: string, checks: Record<string, (defer: Defer) => unknown>): Case[] {
  return Object.entries(checks).map(([name, check]) => {
    const trial = async (): Promise<void> => {
      const undos: (() => unknown)[] = [];
      tf.engine().startScope();
      try {
        await check((undo) => undos.unshift(undo));
      } finally {
        tf.engine().endScope();
        for (const undo of undos) await undo();
      }
    };
    const run: Case['run'] = () => tryEach([{ check: () => Workbench.use(trial) }]);
    return { address: addressOf(op, 'contract', name), op, kind: 'contract', run };
  });
}

export function expectEqual(what: string, found: unknown, expected: unknown): void {
  const [a, b] = [format(found), format(expected)];
  if (a !== b) throw new Failure(`${what}: found ${a}, expected ${b}.`);
}

export async function expectValues(what: string, tensor: tf.Tensor, expected: number[]): Promise<void> {
  expectEqual(what, Array.from((await tensor.data()) as ArrayLike<number>), expected);
}

export function expectError(what: string, action: () => unknown, ...mentions: string[]): void {
  try {
    action();
  } catch (error) {
    if (mentions.every((text) => messageOf(error).includes(text))) return;
    if (isMissingKernel(error)) throw error;
    throw new Failure(`${what}: the error "${messageOf(error)}" should mention ${mentions.join(' and ')}.`);
  }
  throw new Failure(`${what} should throw.`);
}

/** Registers a kernel until the case is over: on the backend under test, unless another is named. */
export function lendKernel(
  defer: Defer,
  kernelName: string,
  kernelFunc: tf.KernelFunc,
  more: Partial<tf.KernelConfig> = {},
): void {
  const { backendName = tf.getBackend() } = more;
  tf.registerKernel({ ...more, kernelName, backendName, kernelFunc });
  defer(() => tf.getKernel(kernelName, backendName) && tf.unregisterKernel(kernelName, backendName));
}
