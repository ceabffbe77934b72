import type { Tensor } from '@isotensor/core';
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
 * const [y] = new Executor({ inputs: ['x'], ops, outputs: ['y'] }).run({ x });
 */
export class Executor {
  private readonly writers: Writers;
  /** The least recently used comes first. */
  private readonly plans = new Map<string, Plan>();

  /** @param constants values that every run can read, such as weights. They stay the caller's. */
  constructor(
    private readonly program: Program,
    private readonly constants?: Scope,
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
    const run = { device, onNode };
    return drive(runBlock(call, run), run) as T[];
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
    if (this.plans.size > MAX_PLANS) this.plans.delete(this.plans.keys().next().value as string);
    return plan;
  }
}
