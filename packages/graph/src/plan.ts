import { BlockOperator, type PlanBlock } from './block-operator';
import { type Shortcut, shortcutFor } from './host-arithmetic';
import { OpRegistry } from './op-registry';
import type { Operator } from './operator';
import { describeOp, messageOf, type OpDesc, type Program } from './program';
import { awaited, prune, type Writers, writersOf } from './prune';
import type { Scope } from './scope';

export interface Step {
  readonly desc: OpDesc;
  readonly operator: Operator;
  readonly shortcut: Shortcut | undefined;
  /** The outputs that it fills. An operator with blocks leaves out those that nothing reads. */
  readonly results: readonly string[];
  /** The variables that no later step needs. */
  readonly expired: string[];
}

/** The steps from a list of feeds to a list of fetches. It holds no state, so runs cannot disturb each other. */
export interface Plan {
  readonly writers: Writers;
  readonly constants: Scope | undefined;
  readonly feeds: readonly string[];
  readonly fetches: readonly string[];
  readonly steps: Step[];
}

/** The ops that some fetches need, those inside blocks too. */
export interface Survey {
  readonly ops: readonly OpDesc[];
  /** Those that cannot run, by the reason. */
  readonly faults: ReadonlyMap<string, readonly OpDesc[]>;
}

/** Plans a block and all the blocks that it uses, each once, and gathers all that is wrong with them. */
export class Planner {
  private readonly blocks = new Map<Program, Map<string, Plan>>();
  private readonly pending: { plan: Plan; isGiven: (name: string) => boolean }[] = [];
  private readonly ops = new Set<OpDesc>();
  private readonly faults = new Map<string, Set<OpDesc>>();

  constructor(private readonly constants: Scope | undefined) {}

  /** The plan has its steps after `finish`. */
  plan(writers: Writers, feeds: readonly string[], fetches: readonly string[], isInner = false): Plan {
    const { constants } = this;
    const plan = { writers, constants, feeds, fetches, steps: [] };
    const fed = new Set(feeds);
    // What an inner block writes hides a constant of the same name.
    const isConstant = (name: string): boolean =>
      constants?.getVariable(name) !== undefined && !(isInner && writers.has(name));
    this.pending.push({ plan, isGiven: (name) => fed.has(name) || isConstant(name) });
    return plan;
  }

  readonly planBlock: PlanBlock = (block, outputs) => {
    const plans = this.blocks.get(block) ?? new Map<string, Plan>();
    const key = JSON.stringify(outputs);
    const plan = plans.get(key) ?? this.plan(writersOf(block), block.inputs, outputs, true);
    this.blocks.set(block, plans.set(key, plan));
    return plan;
  };

  finish(): this {
    // The list grows while it is walked.
    for (const { plan, isGiven } of this.pending) this.addSteps(plan, isGiven);
    return this;
  }

  survey(): Survey {
    return { ops: [...this.ops], faults: new Map([...this.faults].map(([why, ops]) => [why, [...ops]])) };
  }

  /** Tells of all that is wrong at once, and of each fault once. */
  throwFaults(): void {
    const lines = [...this.faults].map(([fault, ops]) => {
      const [first] = ops;
      return `${describeOp(first)}${ops.size > 1 ? ` and ${ops.size - 1} more` : ''}: ${fault}`;
    });
    if (lines.length === 0) return;
    throw new Error(lines.length === 1 ? lines[0] : ['Several ops cannot run:', ...lines].join('\n  '));
  }

  private addSteps({ writers, fetches, steps }: Plan, isGiven: (name: string) => boolean): void {
    const needed = prune(writers, fetches, isGiven);
    let read: ReadonlySet<string> | undefined;
    const isRead = (name: string): boolean =>
      (read ??= new Set([...fetches, ...needed.flatMap(awaited)])).has(name);
    const lastUse = new Map<string, Step>();
    for (const op of needed) {
      this.ops.add(op);
      try {
        const step = this.createStep(spareGiven(op, isGiven, writers), isRead);
        for (const name of awaited(op)) if (!isGiven(name)) lastUse.set(name, step);
        for (const name of step.results) lastUse.set(name, step);
        steps.push(step);
      } catch (error) {
        const reason = messageOf(error);
        this.faults.set(reason, (this.faults.get(reason) ?? new Set<OpDesc>()).add(op));
      }
    }
    for (const name of fetches) lastUse.delete(name);
    for (const [name, step] of lastUse) step.expired.push(name);
  }

  private createStep(desc: OpDesc, isRead: (name: string) => boolean): Step {
    const operator = OpRegistry.createOp(desc);
    let results = operator.outputNames;
    if (operator instanceof BlockOperator) {
      const wanted = [...results.keys()].filter((position) => isRead(results[position]));
      operator.bind(wanted, this.planBlock);
      results = wanted.map((position) => operator.outputNames[position]);
    }
    return { desc, operator, shortcut: shortcutFor(desc.type), results, expired: [] };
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
