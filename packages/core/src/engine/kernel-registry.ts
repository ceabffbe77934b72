import type { Tensor, TensorInfo } from '../tensor/tensor';
import type { Backend } from './backend-interface';

export type NamedTensors = Record<string, Tensor | Tensor[] | undefined>;
export type NamedAttrs = Record<string, unknown>;

export interface KernelArgs<I = NamedTensors, A = NamedAttrs, B = Backend> {
  inputs: I;
  attrs: A;
  backend: B;
  /** The graph operator that is running, if there is one. */
  op?: unknown;
}

export type KernelFunc<I = NamedTensors, A = NamedAttrs, B = Backend> = (
  args: KernelArgs<I, A, B>,
) => TensorInfo | TensorInfo[];

export interface KernelConfig<I = NamedTensors, A = NamedAttrs, B = Backend> {
  kernelName: string;
  backendName: string;
  kernelFunc: KernelFunc<I, A, B>;
  /** Runs once, when the backend is first set, or at once if it has been set already. */
  setupFunc?: (backend: B) => void;
  /** Runs when the backend is removed. */
  disposeFunc?: (backend: B) => void;
}

/** The kernels of one backend name. They outlast the backend, and may be registered before it. */
export interface KernelTable {
  readonly kernels: Map<string, KernelConfig>;
  /** The backend that they are set up for. */
  live?: Backend;
}

const tables = new Map<string, KernelTable>();

let revision = 0;

/** Changes whenever a kernel comes or goes. */
export function kernelRevision(): number {
  return revision;
}

export function kernelTable(backendName: string): KernelTable {
  const table = tables.get(backendName) ?? { kernels: new Map() };
  tables.set(backendName, table);
  return table;
}

export function backendsWithKernel(kernelName: string): string[] {
  return [...tables].filter(([, { kernels }]) => kernels.has(kernelName)).map(([name]) => name);
}

/** Gives a backend a kernel. To replace one, unregister it first. */
export function registerKernel<I = NamedTensors, A = NamedAttrs, B = Backend>(
  typedConfig: KernelConfig<I, A, B>,
): void {
  const config = typedConfig as unknown as KernelConfig;
  const { kernelName, backendName, kernelFunc } = config;
  if (typeof kernelName !== 'string' || typeof backendName !== 'string' || typeof kernelFunc !== 'function') {
    throw new Error('registerKernel: expected a kernelName, a backendName and a kernelFunc');
  }
  const { kernels, live } = kernelTable(backendName);
  if (kernels.has(kernelName)) {
    throw new Error(
      `The kernel '${kernelName}' for backend '${backendName}' is already registered. ` +
        'To replace it, call unregisterKernel first.',
    );
  }
  if (live) config.setupFunc?.(live);
  kernels.set(kernelName, config);
  revision++;
}

/** Takes a kernel away from a backend, so that another can have its name. */
export function unregisterKernel(kernelName: string, backendName: string): void {
  if (!tables.get(backendName)?.kernels.delete(kernelName)) {
    throw new Error(`The kernel '${kernelName}' for backend '${backendName}' is not registered.`);
  }
  revision++;
}

/** A backend's kernel of this name, if it has one. */
export function getKernel(kernelName: string, backendName: string): KernelConfig | undefined {
  return tables.get(backendName)?.kernels.get(kernelName);
}

/** All the kernels that are registered for a backend. */
export function getKernelsForBackend(backendName: string): KernelConfig[] {
  return [...(tables.get(backendName)?.kernels.values() ?? [])];
}
