import { engine, type Tensor } from '@isotensor/core';
import { activeTracer } from '@isotensor/core/internal';
import { ConstantPool } from './compile/constant-pool';
import { Stretches } from './compile/stretches';
import { DeviceContext } from './device-context';
import type { NodeListener } from './node-watcher';
import { type Plan, Planner, type Survey } from './plan';
import type { Program } from './program';
import { findWriters, type Writers } from './prune';
import { drive, runBlock } from './run-plan';
import type { Scope, Value } from './scope';

const MAX_PLANS = 32;

/**
 * Runs the part of a program that lies between the feeds and the fetches, and frees each value after its
 * last use.
 * @example
 * const ops = [{ type: 'Add', inputs: ['x', 'x'], outputs: ['y'] }];
 * const [y] = new Executor({ inputs: ['x'], ops, outputs: ['y'] }).run({ x: tensor([1, 2]) });
 * y.print(); // [2, 4]
 */
export class Executor {
  private readonly writers: Writers;
  /** The least recently used comes first. */
  private readonly plans = new Map<string, Plan>();
  private readonly stretches = new Map<Plan, Stretches>();
  private readonly pool = new ConstantPool();

  /**
   * @param constants values that every run can read, such as weights. They stay the caller's.
   * @param options with `compiles`, it does to the program what `compile` does to a function. The constants must
   * then stay as they are, and the executor must be disposed.
   */
  constructor(
    private readonly program: Program,
    private readonly constants?: Scope,
    private readonly options: { readonly compiles?: boolean } = {},
  ) {
    this.writers = findWriters(program.ops);
  }

  /** Checks now, and not at the first run, that these feeds lead to these fetches. */
  prepare(feeds = this.program.inputs, fetches = this.program.outputs): void {
    this.plan([...feeds].sort(), fetches);
  }

  /** Tells which ops lie between these feeds and fetches, and which of them cannot run. */
  survey(feeds = this.program.inputs, fetches = this.program.outputs): Survey {
    const planner = new Planner(this.constants);
    planner.plan(this.writers, feeds, fetches);
    return planner.finish().survey();
  }

  /**
   * The feeds stay the caller's. The results, one for each fetch, are new, and the caller must dispose them.
   * @param onNode is called after the last op of each `name`.
   */
  run<T extends Value = Tensor>(
    feeds: Readonly<Record<string, Value>>,
    fetches = this.program.outputs,
    device: DeviceContext = new DeviceContext(),
    onNode?: NodeListener,
  ): T[] {
    const names = Object.keys(feeds).sort();
    const empty = names.find((name) => feeds[name] == null);
    if (empty !== undefined) throw new Error(`The feed '${empty}' must be a tensor, but is ${feeds[empty]}.`);
    const call = { plan: this.plan(names, fetches), values: names.map((name) => feeds[name]) };
    // A watcher, a tape and an outer trace each need to see the ops as they are.
    const isPlain = !this.options.compiles || onNode || engine().isTapeOn() || activeTracer();
    const run = { device, onNode, stretches: isPlain ? undefined : this.stretchesOf(call.plan) };
    return drive(runBlock(call, run), run) as T[];
  }

  /** Frees what it has compiled. */
  dispose(): void {
    for (const stretches of this.stretches.values()) stretches.dispose();
    this.stretches.clear();
  }

  private stretchesOf(plan: Plan): Stretches {
    const stretches = this.stretches.get(plan) ?? new Stretches(this.pool);
    this.stretches.set(plan, stretches);
    return stretches;
  }

  private plan(feeds: readonly string[], fetches: readonly string[]): Plan {
    const key = JSON.stringify([feeds, fetches]);
    let plan = this.plans.get(key);
    if (!plan) {
      const planner = new Planner(this.constants);
      plan = planner.plan(this.writers, feeds, [...fetches]);
      planner.finish().throwFaults();
    }
    this.plans.delete(key);
    this.plans.set(key, plan);
    if (this.plans.size > MAX_PLANS) {
      const [[oldKey, oldPlan]] = this.plans;
      this.plans.delete(oldKey);
      this.stretches.get(oldPlan)?.dispose();
      this.stretches.delete(oldPlan);
    }
    return plan;
  }
}
