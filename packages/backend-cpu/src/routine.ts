import { ARGUMENTS_ADDRESS, heap, MAX_ARGUMENTS } from './memory/heap';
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

  run(items: number, cyclesPerItem: number): void {
    runItems(this.id, this.code, items, cyclesPerItem);
  }
}
