// From an op and its inputs to a kernel, and from the kernel's results to tensors.
import { getGradient } from '../autodiff/gradient-registry';
import { isRecording, isWatched, recordKernel, recording } from '../autodiff/tape';
import type { OpDefinition } from '../definition/define-op';
import { getOpDefinition } from '../definition/op-registry';
import type { Filled, Slots } from '../definition/types';
import { rehearsal } from '../replay/rehearsal';
import { adopt, view } from '../tensor/make';
import { storageOf, Tensor, type TensorInfo, type TensorSpec } from '../tensor/tensor';
import type { Backend } from './backend-interface';
import { activeRegistration } from './backend-registry';
import { describeValue, fail, running } from './errors';
import { observers } from './hooks';
import { backendsWithKernel, type KernelFunc, type NamedAttrs, type NamedTensors } from './kernel-registry';
import { closeScope, isOnlyTensorSince, openScope, scoped } from './scope';

type Outputs = Tensor | Tensor[];
/** The dtypes that only core holds, by the name of the rule that an op has for them. */
type Special = 'complex' | 'string' | undefined;

/** Runs the active backend's kernel of this name. If an op is defined under it, that op's checks come first. */
export function runKernel(
  name: string,
  inputs: NamedTensors = {},
  attrs?: NamedAttrs,
  inputsToSave?: Tensor[],
): Outputs {
  const definition = getOpDefinition(name);
  if (definition) return applyOp(definition, inputs, attrs ?? {}, inputsToSave);
  const { instance, table } = activeRegistration();
  const kernel = table.kernels.get(name) ?? missingKernel(name);
  rehearsal.script?.addKernel(name, kernel.kernelFunc);
  bringInputs(inputs, instance);
  return execute(name, kernel.kernelFunc, inputs, attrs ?? {}, inputsToSave);
}

/** Checks a call of an op, and runs it. A graph passes its operator as `op`, for the kernel to see. */
export function applyOp(
  definition: OpDefinition,
  inputs: NamedTensors,
  givenAttrs: NamedAttrs,
  inputsToSave?: Tensor[],
  op?: unknown,
): Outputs {
  const { name, config } = definition;
  const caller = running.op;
  running.op ??= name;
  try {
    const { instance, table } = activeRegistration();
    const specialInput = bringInputs(inputs, instance);
    const filled = inputs as Filled<Slots>;
    const attrs = definition.resolveAttrs(givenAttrs);
    const outputs = definition.infer(filled, attrs);
    const special = specialInput ?? specialKind(Array.isArray(outputs) ? outputs[0] : outputs);
    config.check?.(filled, attrs);

    const { decompose } = config;
    const lowering =
      (special && config[special]) ||
      (decompose && isWatched(inputs) && !getGradient(name) ? decompose : undefined);
    if (lowering) return lower(lowering, filled, attrs, name);

    // A backend never has to know of complex numbers or strings where core can do without it.
    const kernel = special && decompose ? undefined : table.kernels.get(name);
    rehearsal.script?.addKernel(name, table.kernels.get(name)?.kernelFunc);
    const kernelFunc = kernel?.kernelFunc ?? decomposed(definition) ?? missingKernel(name);
    return execute(name, kernelFunc, inputs, attrs, inputsToSave, op);
  } finally {
    running.op = caller;
  }
}

/** The kernels that do nothing but call plainer ops. */
export const decomposingKernels = new WeakSet<KernelFunc>();

/** The kernel that stands for an op's plainer ops, if it names any. */
export function decomposed({ name, config: { decompose } }: OpDefinition): KernelFunc | undefined {
  return decompose && (({ inputs, attrs }) => decompose(inputs as Filled<Slots>, attrs, name));
}

// Apart from `applyOp`, which would otherwise allocate this closure's context on every call.
function lower<I, A>(
  lowering: (inputs: I, attrs: A, name: string) => Outputs,
  ...args: [I, A, string]
): Outputs {
  return scoped(() => lowering(...args));
}

/** Moves the inputs to `backend`, and tells whether any has a dtype that only core holds. */
function bringInputs(inputs: NamedTensors, backend: Backend): Special {
  let special: Special;
  for (const name in inputs) {
    const input = inputs[name];
    if (Array.isArray(input)) for (const item of input) special = bring(name, item, backend) ?? special;
    else special = bring(name, input, backend) ?? special;
  }
  return special;
}

function bring(name: string, input: Tensor | undefined, backend: Backend): Special {
  if (input == null) return undefined;
  if (!(input instanceof Tensor)) fail(`${name} must be a tensor, but found ${describeValue(input)}`);
  const storage = storageOf(input);
  if (storage.backend === backend) return undefined;
  storage.moveTo(backend, input.shape);
  return specialKind(input);
}

function specialKind(spec: TensorSpec | undefined): Special {
  return spec?.dtype === 'complex64' ? 'complex' : spec?.dtype === 'string' ? 'string' : undefined;
}

function execute(
  name: string,
  kernelFunc: KernelFunc,
  inputs: NamedTensors,
  attrs: NamedAttrs,
  inputsToSave?: Tensor[],
  op?: unknown,
): Outputs {
  const outputs =
    observers.length > 0 && recording.kernelDepth === 0
      ? observed(name, inputs, callKernel.bind(undefined, name, kernelFunc, inputs, attrs, op))
      : callKernel(name, kernelFunc, inputs, attrs, op);
  if (isRecording()) recordKernel(name, inputs, attrs, outputs, inputsToSave);
  return outputs;
}

function observed(name: string, inputs: NamedTensors, call: () => Outputs): Outputs {
  const wrapped = observers.reduce(
    (run, observer) => () => observer.kernel?.(name, inputs, run) ?? run(),
    call,
  );
  return scoped(wrapped);
}

export function callKernel(
  name: string,
  kernelFunc: KernelFunc,
  inputs: NamedTensors,
  attrs: NamedAttrs,
  op: unknown,
): Outputs {
  const backend = activeRegistration().instance;
  const mark = openScope();
  let outputs: Outputs | undefined;
  recording.kernelDepth++;
  try {
    const results = kernelFunc(op ? { inputs, attrs, backend, op } : { inputs, attrs, backend });
    if (isOnlyTensorSince(mark, results) && !(results as Tensor).kept) outputs = results as Tensor;
    else outputs = toOutputs(name, results);
    return outputs;
  } finally {
    recording.kernelDepth--;
    closeScope(mark, outputs);
  }
}

function toOutputs(name: string, results: TensorInfo | TensorInfo[]): Outputs {
  return Array.isArray(results) ? results.map((result) => toOutput(name, result)) : toOutput(name, results);
}

/** Always a new tensor: a kernel may return one of its inputs, or a tensor that it keeps. */
function toOutput(name: string, result: TensorInfo): Tensor {
  if (result instanceof Tensor) return view(result);
  if (typeof result?.dataId !== 'object' || !Array.isArray(result.shape)) {
    fail(`the kernel '${name}' must return {dataId, shape, dtype}, but returned ${describeValue(result)}`);
  }
  return adopt(result);
}

function missingKernel(name: string): never {
  const others = backendsWithKernel(name);
  throw new Error(
    `Kernel '${name}' not registered for backend '${activeRegistration().name}'. ` +
      (others.length > 0 ? `These backends have it: ${others.join(', ')}.` : 'No backend has it.'),
  );
}
