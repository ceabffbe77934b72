import { isRecording } from '../autodiff/tape';
import type { Tensor } from '../tensor/tensor';
import type { Backend, KernelBackend } from './backend-interface';
import { backend } from './backend-registry';
import { runKernel } from './dispatch';
import type { NamedAttrs, NamedTensors } from './kernel-registry';
import type { TensorContainer } from './memory';
import { closeScope, openScope } from './scope';

/** The level below the ops. */
export interface Engine {
  readonly backend: KernelBackend & Backend;
  /**
   * Runs a kernel of the active backend, and records it for differentiation.
   * @param inputsToSave what its gradient function receives as `saved`.
   */
  runKernel<T extends Tensor | Tensor[] = Tensor>(
    name: string,
    inputs?: NamedTensors,
    attrs?: NamedAttrs,
    inputsToSave?: Tensor[],
  ): T;
  /** The first half of a `tidy`. */
  startScope(name?: string): void;
  /** The second half of a `tidy`. */
  endScope(result?: TensorContainer): void;
  /** Whether ops are being recorded for a gradient. */
  isTapeOn(): boolean;
}

const marks: number[] = [];

const ENGINE: Engine = {
  get backend() {
    return backend();
  },
  runKernel: runKernel as Engine['runKernel'],
  startScope() {
    marks.push(openScope());
  },
  endScope(result) {
    const mark = marks.pop();
    if (mark === undefined) throw new Error('endScope: no scope was started');
    closeScope(mark, result);
  },
  isTapeOn: isRecording,
};

/** What runs kernels by name, and opens and closes scopes. */
export function engine(): Engine {
  return ENGINE;
}
