import type { DataId } from '@isotensor/core';
import { Check, type Plan, type Recording, Written } from '@isotensor/core/internal';
import type { Block } from '../memory/allocator';
import { CpuBuffer, elementsAt } from '../memory/buffer';
import { DerivedCopy } from '../memory/derived';
import { ARGUMENTS_ADDRESS, heap } from '../memory/heap';
import { threadCount } from '../threads/scheduler';
import { target } from '../tier';
import type { Call, Task } from './recorder';

const FIRST_WORD = ARGUMENTS_ADDRESS / 4;

/** A list of calls. It borrows its places from the heap for each replay, and so holds no memory in between. */
export class CpuRecording implements Recording {
  private readonly target = target();
  /** Schedules set memory aside for each thread. */
  private readonly threads = threadCount();
  private readonly addresses: Float64Array;

  constructor(private readonly plan: Plan<Call | Task>) {
    this.addresses = new Float64Array(plan.inputCount + plan.places.length + plan.constants.length);
  }

  get isValid(): boolean {
    return this.target === target() && this.threads === threadCount();
  }

  replay(inputs: readonly DataId[]): DataId[] {
    const [results, borrowed]: [CpuBuffer[], Block[]] = [[], []];
    try {
      heap().sparingCaches(() => {
        this.bind(inputs as CpuBuffer[], results, borrowed);
        this.runSteps();
      });
      return results;
    } catch (error) {
      for (const result of results) result.release();
      throw error;
    } finally {
      for (let i = borrowed.length - 1; i >= 0; i--) heap().release(borrowed[i]);
    }
  }

  dispose(): void {
    // There is nothing but what the garbage collector takes.
  }

  private bind(inputs: readonly CpuBuffer[], results: CpuBuffer[], borrowed: Block[]): void {
    const { plan, addresses } = this;
    const borrow = (size: number): number => borrowed[borrowed.push(heap().allocate(4 * size)) - 1].address;
    let next = 0;
    for (const input of inputs) addresses[next++] = input.address;
    for (const dtype of plan.results) {
      addresses[next++] =
        results[results.push(new CpuBuffer(plan.places[results.length], dtype)) - 1].address;
    }
    const start = borrow(plan.block.size);
    for (const offset of plan.block.offsets) addresses[next++] = start + 4 * offset;
    for (const constant of plan.constants) {
      if (constant instanceof Written) {
        const { values, dtype } = constant;
        const address = (addresses[next++] = borrow(values.length));
        (dtype === 'float32' ? heap().floats : heap().ints).set(values, address / 4);
      } else if (constant instanceof DerivedCopy) addresses[next++] = constant.find(inputs);
      else addresses[next++] = (constant as CpuBuffer).address;
    }
    if (plan.constants.some((constant) => constant instanceof DerivedCopy && constant.isEvicted))
      throw new Error('the packed weights of this run do not fit in their cache together');
  }

  private runSteps(): void {
    const { addresses } = this;
    for (const { work, bindings } of this.plan.steps) {
      if (typeof work === 'function') work(bindings.map((binding) => addresses[binding]));
      else if (work instanceof Check) work.run(elementsAt(addresses[bindings[0]], work.size, work.dtype));
      else {
        const { words, positions } = work;
        const { ints } = heap();
        for (let i = 0; i < words.length; i++) ints[FIRST_WORD + i] = words[i];
        for (let i = 0; i < positions.length; i++) ints[FIRST_WORD + positions[i]] += addresses[bindings[i]];
        work.routine.run(work.items, work.cycles);
      }
    }
  }
}
