// TensorFlow 1 draws a loop as a cycle of nodes in a "frame". Each variable of the loop goes
//
//   Enter -> Merge -> Switch -> (body) -> NextIteration -> back to the Merge
//                       `-> Exit
//
// where LoopCond steers the Switch. Here each frame becomes one While op, so that programs have no cycles.
import type { OpDesc } from '@isotensor/graph';
import { variableOf } from './graph-def';
import { closesLoop } from './node-order';
import type { MappedNode } from './operation-mapper';

/** Loops run inside each other on the call stack. */
const MAX_NESTING = 64;

interface Frame {
  readonly name: string;
  readonly parent: Frame | undefined;
  readonly depth: number;
  readonly inner: Map<string, Frame>;
  readonly ops: OpDesc[];
  readonly state: { first: string; current: string; next: string; last: string }[];
  condition?: string;
}

function newFrame(name: string, parent?: Frame): Frame {
  const depth = parent ? parent.depth + 1 : 0;
  if (depth > MAX_NESTING) throw new Error(`loops may be nested at most ${MAX_NESTING} deep`);
  return { name, parent, depth, inner: new Map(), ops: [], state: [] };
}

const output = ({ name }: MappedNode, index = 0): string => variableOf({ node: name, index });
const isLoopMerge = (node: MappedNode): boolean => node.inputs.some((input) => closesLoop(input, node));
const isLoopSwitch = ({ op, reads, inputs }: MappedNode): boolean =>
  op === 'switch' && reads.length === 2 && inputs[1].op === 'loopCond' && isLoopMerge(inputs[0]);

function addState(frame: Frame, merge: MappedNode): void {
  const [first, next] = ['enter', 'nextIteration'].map((op) => merge.inputs.find((input) => input.op === op));
  const switches = merge.children.filter(isLoopSwitch);
  if (!first || !next || merge.reads.length !== 2 || switches.length > 1) {
    throw new Error(`node '${merge.name}' must merge one Enter and one NextIteration, for one Switch`);
  }
  const last = switches.length > 0 ? output(switches[0]) : `${merge.name}:last`;
  frame.state.push({ first: output(first), current: output(merge), next: output(next), last });
}

function whileOp({ name, ops, state, condition }: Frame): OpDesc {
  if (condition === undefined) throw new Error(`the loop '${name}' has no LoopCond`);
  const current = state.map((variable) => variable.current);
  const inside = new Set([...current, ...ops.flatMap(({ outputs = [] }) => outputs)]);
  const used = ops.flatMap(({ inputs = [], after = [] }) => [...inputs, ...after]);
  const captured = [...new Set(used)].filter((variable) => !inside.has(variable));
  const inputs = [...current, ...captured];
  return {
    type: 'While',
    inputs: [...state.map(({ first }) => first), ...captured],
    outputs: state.map(({ last }) => last),
    attrs: {
      // Each is pruned to what it needs.
      condition: { inputs, ops, outputs: [condition] },
      body: { inputs, ops, outputs: state.map(({ next }) => next) },
      input_format: [0, state.length, inputs.length],
    },
    name,
    origin: 'While',
  };
}

/**
 * Lowers the nodes, and gathers those of each loop into one op.
 * @param ordered each after its inputs.
 * @param inLoops gets the variables that come to lie inside a loop.
 */
export function lowerWithLoops(
  ordered: readonly MappedNode[],
  lower: (node: MappedNode) => OpDesc[],
  inLoops: Set<string>,
): OpDesc[] {
  const root = newFrame('');
  const loops: Frame[] = [];
  /** The frame in which a node's children see its outputs. */
  const frameAfter = new Map<MappedNode, Frame>();
  for (const node of ordered) {
    let frame = node.inputs
      .map((input) => frameAfter.get(input) ?? root)
      .reduce((deepest, next) => (next.depth > deepest.depth ? next : deepest), root);
    if (node.op === 'exit') frame = frame.parent ?? root;
    frameAfter.set(node, frame);
    if (node.op === 'enter') {
      // Each call of a function has loops of its own.
      const name = [node.caller ?? [], String(node.params.frameName.value)].flat().join('/');
      const loop = frame.inner.get(name) ?? newFrame(name, frame);
      if (!frame.inner.has(name)) loops.push(loop);
      frame.inner.set(name, loop);
      frameAfter.set(node, loop);
    }
    if (node.op === 'loopCond') frame.condition = output(node);
    if (isLoopMerge(node)) addState(frame, node);
    else if (isLoopSwitch(node)) {
      frame.ops.push({
        type: 'Forward',
        inputs: [output(node.inputs[0])],
        outputs: [output(node, 1)],
        name: node.name,
        origin: node.source.op,
      });
    } else for (const op of lower(node)) frame.ops.push(op);
  }
  // An inner loop is found after the one around it.
  for (const loop of loops.reverse()) {
    loop.parent?.ops.push(whileOp(loop));
    for (const { outputs = [] } of loop.ops) for (const variable of outputs) inLoops.add(variable);
    for (const { current } of loop.state) inLoops.add(current);
  }
  return root.ops;
}
