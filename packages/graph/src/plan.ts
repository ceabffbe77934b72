import { tidy } from '@isotensor/core';
import { withBackend } from '@isotensor/core/backend';
import { DeviceContext } from './device-context';
import { OpRegistry } from './op-registry';
import type { Operator } from './operator';
import { KernelOperator } from './operators/kernel-operator';
import { describeOp, messageOf, type OpDesc } from './program';
import { awaited, prune, type Writers } from './prune';
import { cloneValue, Scope, type Value } from './scope';

interface Step {
  readonly desc: OpDesc;
  readonly operator: Operator;
  /** The variables that no later step needs. */
  readonly expired: string[];
}

/** The steps from a list of feeds to a list of fetches. It holds no state, so runs cannot disturb each other. */
export class Plan {
  private readonly steps: Step[];

  constructor(
    writers: Writers,
    private readonly constants: Scope | undefined,
    private readonly feeds: readonly string[],
    private readonly fetches: readonly string[],
  ) {
    const fed = new Set(feeds);
    const isGiven = (name: string): boolean => fed.has(name) || constants?.getVariable(name) !== undefined;
    this.steps = createSteps(prune(writers, fetches, isGiven).map((op) => spareGiven(op, isGiven, writers)));
    const lastUse = new Map<string, Step>();
    for (const step of this.steps) {
      for (const name of awaited(step.desc)) if (!isGiven(name)) lastUse.set(name, step);
      for (const name of step.operator.outputNames) lastUse.set(name, step);
    }
    for (const name of fetches) lastUse.delete(name);
    for (const [name, step] of lastUse) step.expired.push(name);
  }

  /** Borrows one value for each feed, and gives one for each fetch, which the caller must dispose. */
  run(values: readonly Value[], device: DeviceContext = new DeviceContext()): Value[] {
    const scope = new Scope(this.constants);
    this.feeds.forEach((name, i) => (scope.createVariable<Value>(name).value = values[i]));
    try {
      return withBackend(device.backendName, () =>
        tidy(() => {
          this.runSteps(scope, device);
          return this.fetches.map((name) => fetched(scope, name)).map(cloneValue);
        }),
      );
    } finally {
      scope.dispose();
    }
  }

  private runSteps(scope: Scope, device: DeviceContext): void {
    let someAreEmpty = false;
    for (const { desc, operator, expired } of this.steps) {
      try {
        if (someAreEmpty && isCutOff(desc, operator, scope)) {
          // Its outputs stay empty, and so cut off what follows.
        } else if (operator instanceof KernelOperator) operator.runOnActiveBackend(scope);
        else if (!runClass(operator, scope, device)) someAreEmpty = true;
      } catch (cause) {
        throw new Error(`${describeOp(desc)}: ${messageOf(cause)}`, { cause });
      }
      for (let i = 0; i < expired.length; i++) scope.getVariable(expired[i])?.clear();
    }
  }
}

/** An op may be needed for one output while another is fed. That one goes to a variable that nobody reads. */
function spareGiven(op: OpDesc, isGiven: (name: string) => boolean, writers: Writers): OpDesc {
  if (!op.outputs?.some(isGiven)) return op;
  const outputs = op.outputs.map((name) => {
    if (!isGiven(name)) return name;
    while (isGiven(name) || writers.has(name)) name += "'";
    return name;
  });
  return { ...op, outputs };
}

/** Tells of all that is wrong at once, and of each fault once. */
function createSteps(ops: readonly OpDesc[]): Step[] {
  const steps: Step[] = [];
  const faults = new Map<string, { first: OpDesc; others: number }>();
  for (const desc of ops) {
    try {
      steps.push({ desc, operator: OpRegistry.createOp(desc), expired: [] });
    } catch (error) {
      const known = faults.get(messageOf(error));
      if (known) known.others++;
      else faults.set(messageOf(error), { first: desc, others: 0 });
    }
  }
  if (faults.size === 0) return steps;
  const lines = [...faults].map(
    ([fault, { first, others }]) =>
      `${describeOp(first)}${others > 0 ? ` and ${others} more` : ''}: ${fault}`,
  );
  throw new Error(lines.length === 1 ? lines[0] : ['Several ops cannot run:', ...lines].join('\n  '));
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
