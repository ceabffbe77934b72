// A trace takes the place of the active backend, so that eager ops pay nothing for its being possible.
import { Storage } from '../tensor/storage';
import type { Tensor } from '../tensor/tensor';
import type { Variable } from '../tensor/variable';
import type { Backend, DataId } from './backend-interface';
import {
  activeRegistration,
  startedBackend,
  type StartedBackend,
  withRegistration,
} from './backend-registry';
import { observers } from './hooks';
import type { KernelConfig, KernelFunc } from './kernel-registry';

/** A change to what the host keeps between runs, and its reverse for a run that fails. */
export interface HostEffect {
  apply(): void;
  undo(): void;
}

/** A backend that notes ops down instead of running them. */
export interface Tracer extends Backend {
  /** What stands in for a kernel, or `undefined` to have the op broken down into plainer ones. */
  kernelFor(name: string, kernel: KernelFunc | undefined): KernelFunc | undefined;
  /** A float32 scalar that each run reads afresh. */
  hostNumber(read: () => number): Tensor;
  hostEffect(effect: HostEffect): void;
  created(variable: Variable): void;
}

let current: { readonly tracer: Tracer; readonly real: StartedBackend } | undefined;

class TracedKernels extends Map<string, KernelConfig> {
  constructor(
    private readonly tracer: Tracer,
    private readonly real: StartedBackend,
  ) {
    super();
  }

  override get(kernelName: string): KernelConfig | undefined {
    const kernelFunc = this.tracer.kernelFor(kernelName, this.real.table.kernels.get(kernelName)?.kernelFunc);
    return kernelFunc && { kernelName, backendName: this.real.name, kernelFunc };
  }
}

export function activeTracer(): Tracer | undefined {
  return current && startedBackend() === current.tracer ? current.tracer : undefined;
}

/** Runs `body` with its ops going to a tracer. Observers see none of them, since none computes. */
export function withTracer<T>(tracer: Tracer, body: () => T): T {
  const [outer, real, watching] = [current, activeRegistration(), observers.splice(0)];
  current = { tracer, real };
  try {
    const table = { kernels: new TracedKernels(tracer, real) };
    return withRegistration({ ...real, instance: tracer, table }, body);
  } finally {
    current = outer;
    observers.unshift(...watching);
  }
}

/** Runs `body` on the backend that the active tracer, if there is one, stands in for. */
export function untraced<T>(body: () => T): T {
  return current && activeTracer() ? withRegistration(current.real, body) : body();
}

/** Gives tensors that outlive a trace their values, on the host. */
export function settle(tracer: Tracer, isKnown: (dataId: DataId) => boolean): void {
  Storage.evacuate(tracer, isKnown);
}

/** An operand that may differ from step to step, such as a learning rate. A trace must not bake it in. */
export function hostNumber(read: () => number): Tensor | number {
  return activeTracer()?.hostNumber(read) ?? read();
}

/** Makes a change now, or in every run of the active trace. */
export function hostEffect(effect: HostEffect): void {
  const tracer = activeTracer();
  if (tracer) tracer.hostEffect(effect);
  else effect.apply();
}
