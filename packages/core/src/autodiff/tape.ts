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
  /** The sources that no step has read yet. */
  readonly unread = new Set<number>();

  constructor(sources: readonly Traced[]) {
    for (const { valueId } of sources) {
      this.watched.add(valueId);
      this.dependent.add(valueId);
      this.unread.add(valueId);
    }
  }

  /** Takes note of a step. It keeps the saved tensors alive, if the step matters. */
  record({ name, inputs, outputs, saved, backward }: Step, blocksGradient = false): void {
    if (!touches(inputs, this.dependent)) return;
    if (this.unread.size > 0) {
      for (const slot in inputs) for (const { valueId } of listOf(inputs[slot])) this.unread.delete(valueId);
    }
    const flows = !blocksGradient && touches(inputs, this.watched);
    for (const { valueId } of listOf(outputs)) {
      this.dependent.add(valueId);
      if (flows) this.watched.add(valueId);
    }
    if (flows)
      this.steps.push({
        name,
        inputs,
        outputs,
        saved: saved.map((tensor) => tensor && save(tensor)),
        backward,
      });
  }

  /** Leaves the other sources, and all that follows from them alone, out of the backward pass. */
  watchOnly(sources: readonly Traced[]): void {
    this.watched.clear();
    for (const { valueId } of sources) this.watched.add(valueId);
    for (const { inputs, outputs } of this.steps) {
      if (touches(inputs, this.watched)) for (const { valueId } of listOf(outputs)) this.watched.add(valueId);
    }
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

/** What a slot holds. `[held].flat()` would take as long as a small op. */
export function listOf<T>(held: T | T[] | undefined): T[] {
  return Array.isArray(held) ? held : held == null ? [] : [held];
}

function touches(inputs: Step['inputs'], values: Set<number>): boolean {
  for (const slot in inputs) {
    for (const { valueId } of listOf(inputs[slot])) if (values.has(valueId)) return true;
  }
  return false;
}

export function recordKernel(
  name: string,
  inputs: NamedTensors,
  attrs: NamedAttrs,
  outputs: Tensor | Tensor[],
  inputsToSave?: Tensor[],
): void {
  const gradient = getGradient(name);
  const saved: (Tensor | undefined)[] = inputsToSave?.slice() ?? [];
  const slots = gradient?.saveAllInputs ? Object.keys(inputs) : gradient?.inputsToSave;
  for (const slot of (!inputsToSave && slots) || []) {
    const input = inputs[slot];
    for (const tensor of Array.isArray(input) ? input : [input]) saved.push(tensor);
  }
  const outputsToSave = gradient?.outputsToSave;
  listOf(outputs).forEach((output, i) => {
    if (outputsToSave === true || outputsToSave?.[i]) saved.push(output);
  });
  // The caller is free to reuse its arrays once the call is over.
  const [stableInputs, stableAttrs] = [copyLists(inputs), copyLists(attrs)];
  const step: Step = {
    name,
    inputs: stableInputs,
    outputs: copyList(outputs),
    saved,
    backward: gradient && ((dy, saved) => gradient.gradFunc(dy, saved, stableAttrs)),
  };
  const blocks = gradient !== undefined && blockingGradients.has(gradient);
  for (const tape of recording.tapes) tape.record(step, blocks);
}

function copyList<T>(value: T): T {
  return Array.isArray(value) ? (value.map(copyList) as T) : value;
}

function copyLists<T extends Record<string, unknown>>(record: T): T {
  const copy = { ...record };
  for (const name in copy) copy[name] = copyList(copy[name]);
  return copy;
}
