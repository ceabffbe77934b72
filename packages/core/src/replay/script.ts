// A run is recorded by rehearsing it on stand-ins: buffers with a size but no memory. The backend launches
// nothing, and notes down what it would have launched.
import type { DataId } from '../engine/backend-interface';
import type { KernelFunc } from '../engine/kernel-registry';
import type { DeviceDataType, TypedArray } from '../tensor/dtype';
import { Storage } from '../tensor/storage';
import { planOffsets, planPlaces } from './places';

/** Bounds the memory of a recording, and the time to plan it. */
const MAX_STEPS = 2 ** 15;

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

export interface Recording {
  /** False once a setting of the backend has changed, or it has given back memory. */
  readonly isValid: boolean;
  /** New buffers, one for each of the plan's `results`. It leaves nothing behind if it throws. */
  replay(inputs: readonly DataId[]): DataId[];
  dispose(): void;
}

/** A test of indices or divisors, which throws. It runs wherever the host holds the values. */
export class Check {
  constructor(
    readonly size: number,
    readonly dtype: DeviceDataType,
    readonly run: (values: ArrayLike<number>) => void,
  ) {}
}

/** Values that the run wrote from the host, and so the same every time. */
export class Written {
  constructor(
    readonly values: TypedArray,
    readonly dtype: DeviceDataType,
  ) {}
}

export interface PlannedStep<Work> {
  readonly work: Work;
  /** Its buffers, by their numbers in the list of the inputs, then the places, then the constants. */
  readonly bindings: readonly number[];
}

export interface Plan<Work> {
  readonly inputCount: number;
  /** The size of each, in elements. */
  readonly places: readonly number[];
  /** The dtypes of the first places, which go to the caller. */
  readonly results: readonly DeviceDataType[];
  /** Where the other places lie in one block, in elements. Those that are never used together may overlap. */
  readonly block: { readonly offsets: readonly number[]; readonly size: number };
  readonly constants: readonly (DataId | Written)[];
  readonly steps: readonly PlannedStep<Work | Check>[];
}

interface Made {
  readonly size: number;
  readonly dtype: DeviceDataType;
  first: number;
  last: number;
}

/** All that one run asks of a backend. `Work` is the backend's own description of a step. */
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
      else if (!this.written.has(buffer) && Storage.isHeld(buffer)) this.needed.add(buffer);
    }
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
