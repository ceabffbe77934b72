// Loops, branches and calls.
import { attr, defineOp } from '@isotensor/core';
import { BlockOperator, type PlanBlock, type Routine } from '../block-operator';
import type { DeviceContext } from '../device-context';
import { OpRegistry } from '../op-registry';
import { type Plan, Planner } from '../plan';
import type { OpDesc, Program } from '../program';
import { awaited, writersOf } from '../prune';
import { drive } from '../run-plan';
import { cloneValue, type Scope, type Value, valuesOf } from '../scope';
import { readScalar } from './read-scalar';

function isProgram(value: unknown): boolean {
  const { inputs, ops, outputs } = (value ?? {}) as Program;
  return [inputs, ops, outputs].every(Array.isArray);
}

const block = (doc: string): ReturnType<typeof attr.custom<Program>> =>
  attr.custom<Program>('a program', isProgram, doc);

abstract class RunsBlocks extends BlockOperator {
  override readonly isPure: boolean = true;
  override readonly passesResources = true;
  private isBound = false;

  /** For an operator on its own. An executor binds and executes it itself. */
  run(scope: Scope, device: DeviceContext): void {
    if (!this.isBound) {
      const planner = new Planner(undefined);
      this.bind([...this.outputNames.keys()], planner.planBlock);
      planner.finish().throwFaults();
      this.isBound = true;
    }
    this.storeOutputs(scope, drive(this.execute(valuesOf(scope, this.inputNames)), { device }));
  }

  protected checkBlock(name: string, block: unknown, inputCount: number, outputCount: number): void {
    const { inputs, outputs } = block as Program;
    if (inputs.length === inputCount && outputs.length === outputCount) return;
    throw new Error(
      `${this.type}: the ${name} must have ${inputCount} inputs and ${outputCount} outputs, ` +
        `but has ${inputs.length} and ${outputs.length}`,
    );
  }
}

const outputsAt = ({ outputs }: Program, positions: readonly number[]): string[] =>
  positions.map((position) => outputs[position]);

/** Adds to `read` the positions of the inputs that some variables of a block depend on. */
function inputFinder(block: Program, read: Set<number>): (variables: readonly string[]) => void {
  const writers = writersOf(block);
  const positions = new Map(block.inputs.map((name, position) => [name, position]));
  const seen = new Set<OpDesc>();
  return (variables) => {
    const pending = [...variables];
    for (const name of pending) {
      const [position, op] = [positions.get(name), writers.get(name)];
      if (position !== undefined) read.add(position);
      else if (op && !seen.has(op)) {
        seen.add(op);
        for (const input of awaited(op)) pending.push(input);
      }
    }
  };
}

/** The parts of a loop's state that bear on the wanted ones, which come first, or on the condition. */
function liveState(condition: Program, body: Program, wanted: readonly number[]): number[] {
  const live = new Set(wanted);
  inputFinder(condition, live)(condition.outputs);
  const follow = inputFinder(body, live);
  // The set grows while it is walked.
  for (const position of live) follow(body.outputs.slice(position, position + 1));
  return [...live].filter((position) => position < body.outputs.length);
}

OpRegistry.register(
  defineOp({
    name: 'While',
    doc: 'Runs the body for as long as the condition holds. Both take the state, then the captured values.',
    inputs: {
      state: { doc: 'What the body replaces each time.', list: true },
      captured: { doc: 'What stays the same.', list: true },
    },
    outputs: { final: { doc: 'The last state.', list: true } },
    attrs: { condition: block('Gives one truth value.'), body: block('Gives the next state.') },
  }),
  class extends RunsBlocks {
    // A trace would unroll it. Its blocks are compiled instead.
    override readonly isPure = false;
    private bound!: { condition: Plan; body: Plan; live: number[]; wanted: readonly number[] };

    override init(): void {
      const { length } = this.inputs('state');
      this.checkBlock('body', this.attrs.body, this.inputNames.length, length);
      this.checkBlock('condition', this.attrs.condition, this.inputNames.length, 1);
      if (this.outputNames.length !== length) {
        throw new Error(`While: there are ${this.outputNames.length} outputs for a state of ${length}`);
      }
    }

    bind(wanted: readonly number[], plan: PlanBlock): void {
      const [condition, body] = [this.attrs.condition, this.attrs.body] as Program[];
      const live = liveState(condition, body, wanted);
      this.bound = {
        condition: plan(condition, condition.outputs),
        body: plan(body, outputsAt(body, live)),
        live,
        wanted,
      };
    }

    *execute(inputs: readonly Value[]): Routine {
      const { condition, body, live, wanted } = this.bound;
      const values = [...inputs];
      let state = live.map((position) => cloneValue(values[position]));
      try {
        for (;;) {
          const [verdict] = yield { plan: condition, values };
          try {
            if (readScalar(verdict, 'a condition') === 0) break;
          } finally {
            verdict.dispose();
          }
          const next = yield { plan: body, values };
          for (const value of state) value.dispose();
          state = next;
          live.forEach((position, i) => (values[position] = next[i]));
        }
        return wanted.map((position) => cloneValue(values[position]));
      } finally {
        for (const value of state) value.dispose();
      }
    }
  },
);

OpRegistry.register(
  defineOp({
    name: 'Case',
    doc: 'Runs one of its branches on the arguments.',
    inputs: {
      index: { doc: 'Which one. False is 0 and true is 1. Out of range, it is the last.' },
      args: { list: true },
    },
    outputs: { results: { list: true } },
    attrs: {
      branches: attr.custom<Program[]>(
        'a list of programs',
        (value) => Array.isArray(value) && value.length > 0 && value.every(isProgram),
      ),
    },
  }),
  class extends RunsBlocks {
    private readonly branches = this.attrs.branches as Program[];
    private plans: Plan[] = [];

    override init(): void {
      for (const branch of this.branches) {
        this.checkBlock('branch', branch, this.inputNames.length - 1, this.outputNames.length);
      }
    }

    bind(wanted: readonly number[], plan: PlanBlock): void {
      this.plans = this.branches.map((branch) => plan(branch, outputsAt(branch, wanted)));
    }

    *execute([index, ...values]: readonly Value[]): Routine {
      const { plans } = this;
      return yield { plan: plans[readScalar(index, 'the index')] ?? plans[plans.length - 1], values };
    }
  },
);

OpRegistry.register(
  defineOp({
    name: 'Call',
    doc: 'Runs a block on the arguments.',
    inputs: { args: { list: true } },
    outputs: { results: { list: true } },
    attrs: { body: block('Gives the results.') },
  }),
  class extends RunsBlocks {
    private plan!: Plan;

    override init(): void {
      this.checkBlock('body', this.attrs.body, this.inputNames.length, this.outputNames.length);
    }

    bind(wanted: readonly number[], plan: PlanBlock): void {
      const body = this.attrs.body as Program;
      this.plan = plan(body, outputsAt(body, wanted));
    }

    *execute(values: readonly Value[]): Routine {
      return yield { plan: this.plan, values };
    }
  },
);

// Without an export, esbuild takes the file for CommonJS and wraps all that it imports.
export {};
