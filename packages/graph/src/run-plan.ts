import { tidy } from '@isotensor/core';
import { withBackend } from '@isotensor/core/internal';
import { type BlockCall, BlockOperator, type Routine } from './block-operator';
import type { Stretches } from './compile/stretches';
import type { DeviceContext } from './device-context';
import { type NodeListener, NodeWatcher } from './node-watcher';
import type { Operator } from './operator';
import { KernelOperator } from './operators/kernel-operator';
import type { Step } from './plan';
import { describeOp, messageOf, type OpDesc } from './program';
import { awaited } from './prune';
import { cloneValue, Scope, type Value, valuesOf } from './scope';

/** Deeper than this, a recursion is taken to have no end. */
const MAX_DEPTH = 65_536;
/** An error names the ops around its cause until it is this long. */
const MAX_TRAIL = 2000;

interface Run {
  readonly device: DeviceContext;
  readonly onNode?: NodeListener;
  /** Runs what it can of each block as compiled stretches. */
  readonly stretches?: Stretches;
  /** Sees each step before it runs, and may throw. */
  readonly vet?: (step: Step, scope: Scope) => void;
  readonly maxDepth?: number;
}

/** One run of one block. */
export interface Frame {
  readonly scope: Scope;
  readonly watcher?: NodeWatcher;
  /** Whether a branch has been left out so far. */
  someAreEmpty: boolean;
}

/** Runs a routine to its end, with all the blocks that it asks for. The results are the caller's. */
export function drive(first: Routine, run: Run): Value[] {
  return withBackend(run.device.backendName, () => {
    const stack = [first];
    let resume = (routine: Routine): IteratorResult<BlockCall, Value[]> => routine.next();
    for (;;) {
      try {
        const state = resume(stack[stack.length - 1]);
        if (state.done) {
          if (stack.pop() === first) return state.value;
          resume = (routine) => routine.next(state.value);
        } else if (stack.length > (run.maxDepth ?? MAX_DEPTH)) {
          resume = (routine) => routine.throw(new Error(`calls may be nested at most ${MAX_DEPTH} deep`));
        } else {
          stack.push(runBlock(state.value, run));
          resume = (routine) => routine.next();
        }
      } catch (error) {
        if (stack.pop() === first) throw error;
        resume = (routine) => routine.throw(error);
      }
    }
  });
}

export function* runBlock({ plan, values }: BlockCall, run: Run): Routine {
  const { steps } = plan;
  const scope = new Scope(plan.constants);
  const frame = { scope, watcher: run.onNode && new NodeWatcher(plan, run.onNode), someAreEmpty: false };
  plan.feeds.forEach((name, i) => (scope.createVariable<Value>(name).value = values[i]));
  try {
    for (let next = 0; next < steps.length;) {
      const [from, to] = run.stretches?.advance(plan, next, frame, run.device) ?? [0, steps.length];
      yield* runSteps(steps, from, to, frame, run);
      next = to;
    }
    return plan.fetches.map((name) => fetched(scope, name)).map(cloneValue);
  } finally {
    frame.watcher?.dispose();
    scope.dispose();
  }
}

/** Runs some steps, one by one. They leave their results in the frame. */
export function* runSteps(steps: readonly Step[], from: number, to: number, frame: Frame, run: Run): Routine {
  const { scope, watcher } = frame;
  for (let position = from; position < to; position++) {
    const step = steps[position];
    const { desc, operator, results, expired } = step;
    run.vet?.(step, scope);
    // A block's own variable hides a constant.
    for (let i = 0; i < results.length; i++) scope.createVariable(results[i]);
    try {
      if (frame.someAreEmpty && isCutOff(desc, operator, scope)) {
        // Its outputs stay empty, and so cut off what follows.
      } else if (operator instanceof KernelOperator) operator.runOnActiveBackend(scope, step.shortcut);
      else if (operator instanceof BlockOperator) {
        const outputs = yield* operator.execute(valuesOf(scope, operator.inputNames));
        outputs.forEach((value, i) => scope.createVariable<Value>(results[i]).store(value));
      } else if (!runClass(operator, scope, run.device)) frame.someAreEmpty = true;
    } catch (cause) {
      if (messageOf(cause).length > MAX_TRAIL) throw cause;
      throw new Error(`${describeOp(desc)}: ${messageOf(cause)}`, { cause });
    }
    watcher?.after(step, scope);
    for (let i = 0; i < expired.length; i++) scope.getVariable(expired[i])?.clear();
  }
  return [];
}

/** Whether the op lies in a branch that was not taken. */
function isCutOff(desc: OpDesc, operator: Operator, scope: Scope): boolean {
  const isEmpty = (name: string): boolean => scope.getVariable(name)?.value === undefined;
  return operator.joinsBranches ? operator.inputNames.every(isEmpty) : awaited(desc).some(isEmpty);
}

/**
 * A class may leave tensors about, and may assign an output what it does not own, such as its input.
 * @returns whether it filled every output.
 */
function runClass(operator: Operator, scope: Scope, device: DeviceContext): boolean {
  const outputs = tidy(() => {
    operator.run(scope, device);
    return operator.outputNames.map((name) => {
      const variable = scope.getVariable<Value>(name);
      if (variable?.value !== undefined && !variable.ownsValue) variable.store(cloneValue(variable.value));
      return variable?.value;
    });
  });
  return !outputs.includes(undefined);
}

function fetched(scope: Scope, name: string): Value {
  const value = scope.getVariable<Value>(name)?.value;
  if (value === undefined) throw new Error(`'${name}' has no value: it lies in a branch that was not taken.`);
  return value;
}
