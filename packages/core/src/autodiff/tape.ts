import type { NamedAttrs, NamedTensors } from '../engine/kernel-registry';
import { retain } from '../tensor/make';
import type { Tensor, TensorSpec } from '../tensor/tensor';
import { blockingGradients } from './defined-gradient';
import { getGradient, type NamedGradients } from './gradient-registry';

/** A tensor as a tape remembers it. The tensor itself may be long gone. */
export interface Traced extends TensorSpec {
  readonly valueId: number;
}

/** One step of the forward pass. */
export interface Step {
  readonly name: string;
  readonly inputs: Record<string, Traced | Traced[] | undefined>;
  readonly outputs: Traced | Traced[];
  /** Holds an `undefined` for an optional input that was left out. */
  readonly saved: readonly (Tensor | undefined)[];
  readonly backward: ((dy: Tensor | Tensor[], saved: Tensor[]) => NamedGradients) | undefined;
}

/** Records the steps that depend on the tensors that one call of `grad` watches. */
export class Tape {
  readonly steps: Step[] = [];
  /** The values that a gradient can flow back from. */
  readonly watched = new Set<number>();
  /** Those, and the values that depend on the sources only through comparisons and the like. */
  readonly dependent = new Set<number>();

  watch({ valueId }: Traced): void {
    this.watched.add(valueId);
    this.dependent.add(valueId);
  }

  /** Takes note of a step. It keeps the saved tensors alive, if the step matters. */
  record(step: Step, blocksGradient = false): void {
    if (!touches(step.inputs, this.dependent)) return;
    const outputs = [step.outputs].flat();
    if (blocksGradient || !touches(step.inputs, this.watched)) {
      for (const { valueId } of outputs) this.dependent.add(valueId);
      return;
    }
    for (const output of outputs) this.watch(output);
    this.steps.push({ ...step, saved: step.saved.map((tensor) => tensor && save(tensor)) });
  }

  dispose(): void {
    for (const step of this.steps.splice(0)) releaseStep(step);
  }
}

/** One tape for each `grad` that is running its function. Kernels, and the ops that they call, are one step. */
export const recording = { tapes: [] as Tape[], kernelDepth: 0 };

export function isRecording(): boolean {
  return recording.tapes.length > 0 && recording.kernelDepth === 0;
}

/** Whether some tape wants a gradient for one of the inputs. */
export function isWatched(inputs: NamedTensors): boolean {
  if (!isRecording()) return false;
  for (const { watched } of recording.tapes) if (touches(inputs, watched)) return true;
  return false;
}

/** A copy that outlives the tensor, or a variable's present value, and that outer tapes take for it. */
export function save(tensor: Tensor): Tensor {
  const copy = retain(tensor);
  copy.valueId = tensor.valueId;
  return copy;
}

export function releaseStep({ saved }: Step): void {
  for (const tensor of saved) tensor?.dispose();
}

function touches(inputs: Step['inputs'], values: Set<number>): boolean {
  return Object.values(inputs)
    .flat()
    .some((input) => input != null && values.has(input.valueId));
}

export function recordKernel(
  name: string,
  inputs: NamedTensors,
  attrs: NamedAttrs,
  outputs: Tensor | Tensor[],
  inputsToSave?: Tensor[],
): void {
  const gradient = getGradient(name);
  const { inputsToSave: names = [], outputsToSave = [] } = gradient ?? {};
  const savedInputs = inputsToSave ?? names.flatMap((input) => inputs[input]);
  const savedOutputs = [outputs].flat().filter((_, i) => outputsToSave === true || outputsToSave[i]);
  // The caller is free to reuse its arrays once the call is over.
  const [stableInputs, stableAttrs] = [copyLists(inputs), copyLists(attrs)];
  const step: Step = {
    name,
    inputs: stableInputs,
    outputs: copyList(outputs),
    saved: [...savedInputs, ...savedOutputs],
    backward: gradient && ((dy, saved) => gradient.gradFunc(dy, saved, stableAttrs)),
  };
  const blocks = gradient !== undefined && blockingGradients.has(gradient);
  for (const tape of recording.tapes) tape.record(step, blocks);
}

function copyList<T>(value: T): T {
  return Array.isArray(value) ? (value.map(copyList) as T) : value;
}

function copyLists<T extends Record<string, unknown>>(record: T): T {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, copyList(value)])) as T;
}
