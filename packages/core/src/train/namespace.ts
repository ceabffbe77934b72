import {
  AdadeltaOptimizer,
  AdagradOptimizer,
  AdamaxOptimizer,
  AdamOptimizer,
  RMSPropOptimizer,
} from './adaptive';
import { MomentumOptimizer, SGDOptimizer } from './descent';

/**
 * Plain gradient descent: each step is the gradient times the learning rate.
 * @example
 * const x = variable(scalar(3));
 * train.sgd(0.1).minimize(() => x.square());
 */
export function sgd(learningRate: number): SGDOptimizer {
  return new SGDOptimizer(learningRate);
}

/**
 * Gradient descent that carries a share of each step into the next. Nesterov's form looks one step ahead.
 * @example
 * const x = variable(scalar(3));
 * train.momentum(0.1, 0.9).minimize(() => x.square());
 */
export function momentum(learningRate: number, momentum: number, useNesterov?: boolean): MomentumOptimizer {
  return new MomentumOptimizer(learningRate, momentum, useNesterov);
}

/**
 * Divides the gradient by the root of the sum of all its squares so far, which starts at 0.1 by default.
 * @example
 * const x = variable(scalar(3));
 * train.adagrad(0.1).minimize(() => x.square());
 */
export function adagrad(learningRate: number, initialAccumulatorValue?: number): AdagradOptimizer {
  return new AdagradOptimizer(learningRate, initialAccumulatorValue);
}

/**
 * Scales the gradient by the size of recent steps over that of recent gradients. The defaults are 0.001,
 * 0.95 and 1e-7; its first steps are so small that a learning rate of 1 is usual.
 * @example
 * const x = variable(scalar(3));
 * train.adadelta(1).minimize(() => x.square());
 */
export function adadelta(learningRate?: number, rho?: number, epsilon?: number | null): AdadeltaOptimizer {
  return new AdadeltaOptimizer(learningRate, rho, epsilon);
}

/**
 * Divides by the root of a moving average of the squared gradient or, if `centered`, of its variance.
 * After the learning rate, the defaults are 0.9, 0, 1e-7 and false.
 * @example
 * const x = variable(scalar(3));
 * train.rmsprop(0.1).minimize(() => x.square());
 */
export function rmsprop(
  learningRate: number,
  decay?: number,
  momentum?: number,
  epsilon?: number | null,
  centered?: boolean,
): RMSPropOptimizer {
  return new RMSPropOptimizer(learningRate, decay, momentum, epsilon, centered);
}

/**
 * Divides a moving average of the gradient by the root of one of its square. The defaults are 0.001, 0.9,
 * 0.999 and 1e-7.
 * @example
 * const x = variable(scalar(3));
 * train.adam(0.1).minimize(() => x.square());
 */
export function adam(
  learningRate?: number,
  beta1?: number,
  beta2?: number,
  epsilon?: number | null,
): AdamOptimizer {
  return new AdamOptimizer(learningRate, beta1, beta2, epsilon);
}

/**
 * Adam with a fading maximum of the gradient's size as its divisor. The rate at step t, from 0, is
 * `learningRate / (1 + decay * t)`. The defaults are 0.002, 0.9, 0.999, 1e-7 and 0.
 * @example
 * const x = variable(scalar(3));
 * train.adamax(0.1).minimize(() => x.square());
 */
export function adamax(
  learningRate?: number,
  beta1?: number,
  beta2?: number,
  epsilon?: number | null,
  decay?: number,
): AdamaxOptimizer {
  return new AdamaxOptimizer(learningRate, beta1, beta2, epsilon, decay);
}
