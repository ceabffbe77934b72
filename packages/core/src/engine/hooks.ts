import type { Tensor } from '../tensor/tensor';
import type { NamedTensors } from './kernel-registry';

/** Sees what the engine does. The profiler and the debug mode are observers. */
export interface Observer {
  created?(tensor: Tensor): void;
  disposed?(tensor: Tensor): void;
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
