// Broadcasting in one direction, and its gradient. Imports no op: see lowering.ts.
import { fail } from '../engine/errors';
import { sameShape, type Shape } from '../tensor/shape';
import type { Tensor, TensorSpec } from '../tensor/tensor';
import { inexact, withDataType } from './data-types';
import { run } from './lowering';

/** Refuses an input that does not fit `target` by repeating alone. */
export function checkBroadcastsTo(name: string, shape: Shape, target: Shape): void {
  const added = target.length - shape.length;
  if (added < 0 || shape.some((size, axis) => size !== 1 && size !== target[axis + added])) {
    fail(`${name} of shape [${shape}] does not broadcast to [${target}]`);
  }
}

/** The gradient of a broadcast from `shape`: sums over the axes along which it repeated. */
export function sumToShape(gradient: Tensor, shape: Shape): Tensor {
  if (sameShape(gradient.shape, shape)) return gradient;
  const added = gradient.rank - shape.length;
  const axis = [...gradient.shape.keys()].filter((i) => i < added || shape[i - added] !== gradient.shape[i]);
  return run('Reshape', { x: run('Sum', { x: gradient }, { axis }) }, { shape });
}

/** Brings a gradient back to an operand that was broadcast, and perhaps made complex, on its way in. */
export function gradientFor(operand: TensorSpec, gradient: Tensor): Tensor {
  return withDataType(sumToShape(gradient, operand.shape), inexact(operand.dtype));
}
