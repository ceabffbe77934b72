// Kernels as TensorFlow.js's apps write and call them, and the rule that keeps its backends' kernels out.
import * as core from '@isotensor/core';
import type { RecursiveArray } from '@isotensor/core';
import { adopt } from '@isotensor/core/backend';
import { faceOf, instanceOf } from '../runtime/backend-face';
import { coreName, isReserved } from '../runtime/backends';
import { warn } from '../runtime/log';
import { sharedState } from '../shared-state';
import type { TensorInfo } from '../types';
import { namedInputs, takesList } from './lists';
import * as names from './names';

type AttributeValue = number | boolean | string | NamedAttrMap;
export type Attribute = AttributeValue | RecursiveArray<AttributeValue>;

export interface NamedAttrMap {
  [name: string]: Attribute;
}

export interface NamedTensorInfoMap {
  [name: string]: TensorInfo | undefined;
}

export type KernelFunc = (args: {
  inputs: NamedTensorInfoMap;
  backend: object;
  attrs?: NamedAttrMap;
}) => TensorInfo | TensorInfo[];
export type KernelSetupFunc = (backend: object) => void;
export type KernelDisposeFunc = KernelSetupFunc;

export interface KernelConfig {
  kernelName: string;
  backendName: string;
  kernelFunc: KernelFunc;
  setupFunc?: KernelSetupFunc;
  disposeFunc?: KernelDisposeFunc;
}

const state = sharedState('kernels', () => ({
  /** Each function as the other side calls it. An adapter's is its original, so that none is adapted twice. */
  counterparts: new WeakMap<object, object>(),
  /** The last registration, if it may have opened the list of TensorFlow.js's CPU backend, and its undoing. */
  undoOpening: undefined as (() => void) | undefined,
  isInList: false,
}));

function counterpart<T extends object>(original: object, adapt: () => T): T {
  if (!state.counterparts.has(original)) {
    const adapter = adapt();
    state.counterparts.set(original, adapter).set(adapter, original);
  }
  return state.counterparts.get(original) as T;
}

function forCore(config: KernelConfig): core.KernelConfig {
  const { kernelName, kernelFunc, setupFunc, disposeFunc } = config;
  const adapt = (): core.KernelFunc => (args) => {
    const inputs = takesList(kernelName) ? args.inputs.xs : args.inputs;
    return kernelFunc({ ...args, inputs, backend: faceOf(args.backend) } as Parameters<KernelFunc>[0]);
  };
  return {
    kernelName,
    backendName: coreName(config.backendName),
    kernelFunc: counterpart(kernelFunc, adapt),
    setupFunc: setupFunc && ((backend) => setupFunc(faceOf(backend))),
    disposeFunc: disposeFunc && ((backend) => disposeFunc(faceOf(backend))),
  };
}

/** A kernel may hand another one plain descriptions of buffers. */
function asTensors(input: TensorInfo | TensorInfo[] | undefined): unknown {
  if (Array.isArray(input)) return input.map(asTensors);
  return !input || input instanceof core.Tensor ? input : adopt(input);
}

function forApp(entry: core.KernelConfig, backendName: string): KernelConfig {
  const { kernelName, kernelFunc, setupFunc, disposeFunc } = entry;
  const adapt = (): KernelFunc => (args) =>
    core.tidy(() => {
      const given = Object.entries(namedInputs(kernelName, args.inputs ?? {}));
      const inputs = Object.fromEntries(given.map(([name, input]) => [name, asTensors(input)]));
      const attrs = args.attrs ?? {};
      return kernelFunc({ inputs, attrs, backend: instanceOf(args.backend) } as core.KernelArgs);
    }) as TensorInfo | TensorInfo[];
  return {
    kernelName,
    backendName,
    kernelFunc: counterpart(kernelFunc, adapt),
    ...(setupFunc && { setupFunc: (backend) => setupFunc(instanceOf(backend)) }),
    ...(disposeFunc && { disposeFunc: (backend) => disposeFunc(instanceOf(backend)) }),
  };
}

/** Whether TensorFlow.js has a kernel of this name. */
export function isBuiltIn(kernelName: string): boolean {
  return Object.hasOwn(names, kernelName);
}

/**
 * Whether a kernel is that of one of TensorFlow.js's own backends, which would not run on ours.
 *
 * Only on 'cpu' can an app's replacement of a built-in kernel run, and it must not be turned away. The CPU
 * package is known by its list, which opens with `_FusedMatMul` and `Abs`, and closes with `ZerosLike`.
 */
function isTheirs({ kernelName, backendName }: KernelConfig): boolean {
  const { undoOpening } = state;
  state.undoOpening = undefined;
  if (!isBuiltIn(kernelName) || !isReserved(backendName)) return false;
  if (backendName !== 'cpu') return true;
  if (undoOpening && kernelName === 'Abs') {
    undoOpening();
    state.isInList = true;
  }
  const { isInList } = state;
  if (kernelName === 'ZerosLike') state.isInList = false;
  return isInList;
}

function replace(entry: core.KernelConfig): void {
  if (core.getKernel(entry.kernelName, entry.backendName)) {
    core.unregisterKernel(entry.kernelName, entry.backendName);
  }
  core.registerKernel(entry);
}

/** Gives a backend a kernel. One that it has already is replaced, with a warning. */
export function registerKernel(config: KernelConfig): void {
  const { kernelName, backendName, kernelFunc } = config;
  if (typeof kernelFunc !== 'function') throw new Error(`registerKernel: '${kernelName}' needs a kernelFunc`);
  if (isTheirs(config)) return;
  const previous = core.getKernel(kernelName, coreName(backendName));
  replace(forCore(config));
  if (!previous) return;
  if (kernelName === '_FusedMatMul' && backendName === 'cpu') state.undoOpening = () => replace(previous);
  else warn(`The kernel '${kernelName}' for backend '${backendName}' is already registered. It is replaced.`);
}

export function unregisterKernel(kernelName: string, backendName: string): void {
  core.unregisterKernel(kernelName, coreName(backendName));
}

/** A backend's kernel, or `undefined`. */
export function getKernel(kernelName: string, backendName: string): KernelConfig {
  const entry = core.getKernel(kernelName, coreName(backendName));
  return (entry && forApp(entry, backendName)) as KernelConfig;
}

export function getKernelsForBackend(backendName: string): KernelConfig[] {
  return core.getKernelsForBackend(coreName(backendName)).map((entry) => forApp(entry, backendName));
}

/** Gives a second backend the kernels of the first. */
export function copyRegisteredKernels(fromBackend: string, toBackend: string): void {
  for (const config of getKernelsForBackend(fromBackend))
    registerKernel({ ...config, backendName: toBackend });
}
