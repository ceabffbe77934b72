// What a rehearsal leaves for a backend to repeat.
import type { DataId } from '../engine/backend-interface';
import type { DeviceDataType, TypedArray } from '../tensor/dtype';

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
