// The engine as TensorFlow.js's own packages call it: most of its methods are also top-level functions.
import * as core from '@isotensor/core';
import type { DataId, DataType, Tensor, Variable } from '@isotensor/core';
import { adopt } from '@isotensor/core/backend';
import { differentiate, recording, registrations, scoped, variables } from '@isotensor/core/internal';
import { runKernel } from '../kernels/run-kernel';
import type { DataValues, NamedVariableMap, TensorInfo } from '../types';
import { faceOf, read, readSync } from './backend-face';
import * as backends from './backends';
import { ENV } from './environment';
import type { KernelBackend } from './kernel-backend';
import { memory, type MemoryInfo, tidy } from './memory';
import { sharedState } from '../shared-state';

export type ForwardFunc<T> = (backend: KernelBackend, save?: core.GradSaveFunc) => T;

const byName = (): NamedVariableMap => Object.fromEntries(variables);

/** Each figure is worked out when it is read. */
class EngineState {
  get numTensors(): number {
    return memory().numTensors;
  }
  get numBytes(): number {
    return memory().numBytes;
  }
  get numDataBuffers(): number {
    return memory().numDataBuffers;
  }
  get gradientDepth(): number {
    return recording.tapes.length;
  }
  get kernelDepth(): number {
    return recording.kernelDepth;
  }
  get registeredVariables(): NamedVariableMap {
    return byName();
  }
}

/** Custom optimizers look a variable up for each gradient, so this must not copy the table. */
const registeredVariables = new Proxy<NamedVariableMap>(
  {},
  {
    get: (_, name: string) => variables.get(name),
    has: (_, name: string) => variables.has(name),
    ownKeys: () => Object.keys(byName()),
    getOwnPropertyDescriptor: (_, name: string) =>
      variables.has(name) ? { value: variables.get(name), enumerable: true, configurable: true } : undefined,
  },
);

export class Engine {
  readonly ENV = ENV;
  readonly state = new EngineState();
  readonly registeredVariables = registeredVariables;

  runKernel = runKernel;
  startScope = core.engine().startScope;
  endScope = core.engine().endScope;
  isTapeOn = core.engine().isTapeOn;
  tidy = tidy;
  keep = core.keep;
  customGrad = core.customGrad;
  disposeVariables = core.disposeVariables;
  memory: () => MemoryInfo = memory;
  profile = core.profile;
  time = core.time;
  read = read;
  readSync = readSync;

  ready = core.ready;
  backendNames = backends.backendNames;
  findBackend = backends.findBackend;
  findBackendFactory = backends.findBackendFactory;
  registerBackend = backends.registerBackend;
  removeBackend = backends.removeBackend;
  setBackend = backends.setBackend;

  get backend(): KernelBackend {
    return backends.backend();
  }

  get backendName(): string {
    return backends.getBackend();
  }

  /** The backends that have started. */
  get registry(): Record<string, KernelBackend> {
    const started: Record<string, KernelBackend> = {};
    for (const name of backends.backendNames()) {
      const instance = registrations.get(backends.coreName(name))?.instance;
      if (instance) started[name] = faceOf(instance);
    }
    return started;
  }

  get registryFactory(): Record<string, { factory: backends.BackendFactory; priority: number }> {
    const entries = backends.backendNames().map((name) => {
      const priority = registrations.get(backends.coreName(name))?.priority;
      return [name, { factory: backends.findBackendFactory(name), priority }];
    });
    return Object.fromEntries(entries);
  }

  /** A tensor with a copy of flat values. */
  makeTensor(values: DataValues, shape: number[], dtype: DataType = 'float32'): Tensor {
    return core.tensor(values, shape, dtype);
  }

  makeTensorFromDataId(dataId: DataId, shape: number[], dtype: DataType, backend?: KernelBackend): Tensor {
    return this.makeTensorFromTensorInfo({ dataId, shape, dtype: dtype ?? 'float32' }, backend);
  }

  makeTensorFromTensorInfo(info: TensorInfo, _backend?: KernelBackend): Tensor {
    // What our backends' `makeTensorInfo` gives is a tensor already, and the caller will dispose only one.
    return info instanceof core.Tensor ? info : adopt(info);
  }

  makeVariable(initialValue: Tensor, trainable?: boolean, name?: string, dtype?: DataType): Variable {
    return core.variable(initialValue, trainable, name, dtype);
  }

  disposeTensor(tensor: Tensor): void {
    tensor.dispose();
  }

  disposeVariable(variable: Variable): void {
    variable.dispose();
  }

  /** A backend's `DataStorage` calls this for a buffer that it lacks. */
  moveData(_backend: KernelBackend, _dataId: DataId): void {
    throw new Error('The backend does not hold this dataId. Pass its tensor to the kernel as an input.');
  }

  /**
   * The result of `f`, and its gradient for each of `xs`.
   * @param mayBeMissing whether a tensor to which nothing flows gets `undefined`, and not zeros.
   */
  gradients<T extends Tensor>(
    f: () => T,
    xs: Tensor[],
    dy?: T,
    mayBeMissing = false,
  ): { value: T; grads: Tensor[] } {
    return scoped(() => {
      const { value, grads } = differentiate('gradients', f, xs, dy);
      const filled = grads.map((grad, i) => grad ?? (mayBeMissing ? undefined : core.zeros(xs[i].shape)));
      return { value: value as T, grads: filled as Tensor[] };
    });
  }

  /** Disposes the variables, and forgets the flags. */
  reset(): void {
    core.disposeVariables();
    ENV.reset();
  }
}

export const ENGINE: Engine = sharedState('engine', () => new Engine());

/** The level below the ops. */
export function engine(): Engine {
  return ENGINE;
}
