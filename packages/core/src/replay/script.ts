// A run is recorded by rehearsing it on stand-ins: buffers with a size but no memory. The backend launches
// nothing, and notes down what it would have launched.
import type { DataId } from '../engine/backend-interface';
import type { KernelFunc } from '../engine/kernel-registry';
import type { DeviceDataType, TypedArray } from '../tensor/dtype';
import { isHeld } from '../tensor/storage';
import type { Tensor } from '../tensor/tensor';
import { planOffsets, planPlaces } from './places';
import { Check, type Plan, type Recording, Written } from './plan';
import { PooledRecording, type Stage } from './pooled-recording';
import { repeatableKernels } from './rehearsal';

/** Bounds the memory of a recording, and the time to plan it. */
const MAX_STEPS = 32_768;

/** In one block, the largest values are laid out one by one, which takes time in the square of their number. */
const MAX_LAID_ALONE = 512;

/** What a backend gives for a script that it follows. */
export interface Recorder {
  /** Whether it uses a plan's `block`, which is otherwise empty. */
  readonly takesBlock?: boolean;
  standIn(size: number, dtype: DeviceDataType): DataId;
  /** From now on it launches again. */
  stop(): void;
  prepare(plan: Plan<never>): Recording;
}

interface Made {
  readonly size: number;
  readonly dtype: DeviceDataType;
  first: number;
  last: number;
}

/**
 * All that one run asks of a backend. `Work` is the backend's own description of a step. The engine and the backends
 * reach the rest of this folder only through a script, so an app that compiles nothing goes without it.
 */
export class Script<Work = unknown> {
  readonly inputs: DataId[] = [];
  readonly written = new Map<DataId, Written>();
  /** What was there before the run, and has to stay for as long as it is replayed. */
  readonly needed = new Set<DataId>();
  /** The registry's entries that the run went by. */
  readonly kernels = new Map<string, KernelFunc | undefined>();
  hasGivenUp = false;
  private readonly made = new Map<DataId, Made>();
  private readonly steps: { work: Work | Check; buffers: readonly DataId[] }[] = [];

  addStandIn(dataId: DataId, size: number, dtype: DeviceDataType): void {
    this.made.set(dataId, { size, dtype, first: Infinity, last: -1 });
  }

  addWritten(dataId: DataId, values: TypedArray, dtype: DeviceDataType): void {
    this.written.set(dataId, new Written(values.slice(), dtype));
  }

  isStandIn(dataId: DataId): boolean {
    return this.made.has(dataId);
  }

  add(work: Work | Check, buffers: readonly DataId[]): void {
    const now = this.steps.push({ work, buffers: [...buffers] }) - 1;
    if (now >= MAX_STEPS) this.giveUp();
    for (const buffer of buffers) {
      const made = this.made.get(buffer);
      if (made) [made.first, made.last] = [Math.min(made.first, now), now];
      else if (!this.written.has(buffer) && isHeld(buffer)) this.needed.add(buffer);
    }
  }

  addCheck({ size, dtype, dataId }: Tensor, check: Check['run']): void {
    this.add(new Check(size, dtype as DeviceDataType, check), [dataId]);
  }

  addKernel(name: string, kernelFunc: KernelFunc | undefined): void {
    if (kernelFunc && !repeatableKernels.has(kernelFunc)) this.giveUp();
    this.kernels.set(name, kernelFunc);
  }

  recordOn<M, W>(stage: Stage<M, W>, plan: Plan<W>): Recording {
    return new PooledRecording(plan, stage);
  }

  /** Ends the rehearsal, because the run does something that a list cannot repeat. No user sees the error. */
  giveUp(): never {
    this.hasGivenUp = true;
    throw new Error('this run cannot be recorded');
  }

  /** @param results distinct stand-ins, none of them an input. */
  plan(results: readonly DataId[], inOneBlock = false): Plan<Work> {
    const numbers = new Map<object, number>(this.inputs.map((input, i) => [input, i]));
    const kept = results.map((result) => Object.assign(this.made.get(result) as Made, { last: Infinity }));
    const temporaries = [...this.made].flatMap(([dataId, made]) =>
      made.last < 0 || made.last === Infinity || numbers.has(dataId) ? [] : [made],
    );
    const places = planPlaces(kept, temporaries, inOneBlock ? MAX_LAID_ALONE : 0);
    const inputCount = this.inputs.length;
    places.forEach(({ tenants }, i) => tenants.forEach((tenant) => numbers.set(tenant, inputCount + i)));

    const constants: (DataId | Written)[] = [];
    const bindingOf = (buffer: DataId): number => {
      const known = numbers.get(buffer) ?? numbers.get(this.made.get(buffer) ?? buffer);
      if (known !== undefined) return known;
      numbers.set(buffer, inputCount + places.length + constants.length);
      constants.push(this.written.get(buffer) ?? buffer);
      return bindingOf(buffer);
    };
    return {
      inputCount,
      places: places.map(({ size }) => size),
      results: kept.map(({ dtype }) => dtype),
      block: planOffsets(inOneBlock ? places.slice(kept.length) : []),
      constants,
      steps: this.steps.map(({ work, buffers }) => ({ work, bindings: buffers.map(bindingOf) })),
    };
  }
}
