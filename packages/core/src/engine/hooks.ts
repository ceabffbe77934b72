import type { Tensor } from '../tensor/tensor';
import type { NamedTensors } from './kernel-registry';

/** Sees what the engine does. The profiler and the debug mode are observers. */
export interface Observer {
  created?(tensor: Tensor): void;
  disposed?(tensor: Tensor): void;
  /** Wraps a public op, or a step of a gradient. `entry` is the function that was called for it. */
  op?<T>(name: string, run: () => T, entry: unknown): T;
  /** Wraps the run of a kernel. Kernels that another kernel calls are part of that run. */
  kernel?(name: string, inputs: NamedTensors, run: () => Tensor | Tensor[]): Tensor | Tensor[];
}

export const observers: Observer[] = [];

/** Starts an observer, and returns the function that stops it. */
export function observe(observer: Observer): () => void {
  observers.push(observer);
  return () => {
    if (observers.includes(observer)) observers.splice(observers.indexOf(observer), 1);
  };
}

/** Runs an op through the observers that wrap ops. */
export function observedOp<T>(name: string, run: () => T, entry: unknown): T {
  return observers.reduce(
    (inner, observer) => () => (observer.op ? observer.op(name, inner, entry) : inner()),
    run,
  )();
}
