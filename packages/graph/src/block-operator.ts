import { Operator } from './operator';
import type { Plan } from './plan';
import type { Program } from './program';
import type { Value } from './scope';

/** Asks for a block to be run on borrowed values. */
export interface BlockCall {
  readonly plan: Plan;
  readonly values: readonly Value[];
}

/**
 * Work that yields each block that it wants run, and is resumed with the results, which are then its own.
 * So blocks nest on a stack of the executor's, and not on JavaScript's.
 */
export type Routine<T = Value> = Generator<BlockCall, T[], Value[]>;

export type PlanBlock = (block: Program, outputs: readonly string[]) => Plan;

/** An operator that runs blocks: a loop, a branch or a call. */
export abstract class BlockOperator extends Operator {
  /** Plans as much of its blocks as the outputs at these positions need. */
  abstract bind(wanted: readonly number[], plan: PlanBlock): void;

  /** Borrows the inputs, and gives one value for each wanted output. */
  abstract execute(inputs: readonly Value[]): Routine;
}
