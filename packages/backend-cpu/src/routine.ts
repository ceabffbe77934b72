import { ARGUMENTS_ADDRESS, heap, MAX_ARGUMENTS } from './memory/heap';
import { ADDRESS_SPACING, now } from './replay/recorder';
import { runItems } from './threads/scheduler';
import { target } from './tier';
import type { RoutineSource } from './vector/routine-source';
import type { Code } from './vector/target';

let nextId = 1;

/** Compiled code that runs over a range of items, on as many threads as pays. */
export class Routine {
  private readonly id = nextId++;
  private readonly code: Code;
  private readonly isFloat: readonly boolean[];

  constructor(source: RoutineSource) {
    if (source.arguments.length > MAX_ARGUMENTS) {
      throw new Error(`The kernel ${source.name} has more than ${MAX_ARGUMENTS} arguments.`);
    }
    this.code = target().compile(source);
    this.isFloat = source.arguments.map((type) => type === 'float32');
  }

  /** Arguments are passed in memory, where every thread finds them. */
  setArgument(index: number, value: number): void {
    if (this.isFloat[index]) heap().floats[ARGUMENTS_ADDRESS / 4 + index] = value;
    else heap().ints[ARGUMENTS_ADDRESS / 4 + index] = value;
  }

  /** Sets an int32 argument that may be an address. */
  setWord(index: number, value: number): void {
    heap().ints[ARGUMENTS_ADDRESS / 4 + index] = value;
    if (value > ADDRESS_SPACING / 2) now.recorder?.pass(index, value);
  }

  run(items: number, cyclesPerItem: number): void {
    if (!now.recorder) return runItems(this.id, this.code, items, cyclesPerItem);
    const words = heap().ints.subarray(ARGUMENTS_ADDRESS / 4, ARGUMENTS_ADDRESS / 4 + this.isFloat.length);
    now.recorder.call(this, new Int32Array(words), items, cyclesPerItem);
  }
}
