// One node of a model may stand as several ops. They share its name, and are reported together.
import { Tensor } from '@isotensor/core';
import { view } from '@isotensor/core/backend';
import type { Plan, Step } from './plan';
import type { Scope } from './scope';

/** A node that has just run. */
export interface NodeEvent {
  readonly name: string;
  /** Its type, in the words of the model's file. */
  readonly op: string;
  /** Those of its tensors that the run computed. They are freed after the call: clone what must last. */
  readonly outputs: readonly Tensor[];
}

export type NodeListener = (node: NodeEvent) => void;

interface Node {
  /** The variables that it writes for other nodes, in the order of the program. */
  readonly outputs: Set<string>;
  last: Step;
}

const nodesByPlan = new WeakMap<Plan, Map<string | undefined, Node>>();

function findNodes({ steps, writers, fetches }: Plan): Map<string | undefined, Node> {
  const nodes = new Map<string | undefined, Node>();
  const [internal, shared] = [new Set<string>(), new Set(fetches)];
  for (const step of steps) {
    const { name, inputs = [] } = step.desc;
    if (name !== undefined) nodes.set(name, { outputs: new Set(), last: step });
    for (const input of inputs) (writers.get(input)?.name === name ? internal : shared).add(input);
  }
  for (const [variable, { name }] of writers) {
    if (shared.has(variable) || !internal.has(variable)) nodes.get(name)?.outputs.add(variable);
  }
  return nodes;
}

/** Follows one run of one plan. */
export class NodeWatcher {
  private readonly nodes: Map<string | undefined, Node>;
  /** The outputs of the nodes that have not finished. */
  private readonly held = new Map<string, Tensor>();
  private readonly alive = new Set<Node>();

  constructor(
    plan: Plan,
    private readonly listener: NodeListener,
  ) {
    nodesByPlan.set(plan, (this.nodes = nodesByPlan.get(plan) ?? findNodes(plan)));
  }

  after(step: Step, scope: Scope): void {
    const { name, origin, type } = step.desc;
    const node = this.nodes.get(name);
    if (!node) return;
    for (const variable of step.results) {
      const value = node.outputs.has(variable) ? scope.getVariable(variable)?.value : undefined;
      if (value !== undefined) this.alive.add(node);
      if (value instanceof Tensor) this.held.set(variable, view(value));
    }
    if (step !== node.last || !this.alive.delete(node)) return;
    const outputs = [...node.outputs].flatMap((variable) => this.held.get(variable) ?? []);
    this.listener({ name: name as string, op: origin ?? type, outputs: [...outputs] });
    for (const output of outputs) output.dispose();
    for (const variable of node.outputs) this.held.delete(variable);
  }

  dispose(): void {
    for (const tensor of this.held.values()) tensor.dispose();
  }
}
