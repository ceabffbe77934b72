// Only the restore op knows which key of a checkpoint belongs to which variable. It is traced here, and never run.
import { parseReference } from '../tensorflow/graph-def';
import { ancestors } from '../tensorflow/node-walk';
import type { Request } from './bundle';
import type { Message } from './messages';

type Node = Message<'NodeDef'>;

const MAX_CALL_DEPTH = 16;
const PASSES_ON = ['Identity', 'RefIdentity'];
const ASSIGNS = ['Assign', 'AssignVariableOp'];
const IMPORTS = ['LookupTableImport', 'LookupTableImportV2'];
const CALLS = ['StatefulPartitionedCall', 'PartitionedCall'];

/** What the restore op does to the nodes of the graph, which are the keys. */
export interface Restores {
  readonly variables: Map<string, Request>;
  readonly tables: Map<string, readonly [keys: Request, values: Request]>;
}

/** The output of a node that a value comes from. */
interface Origin {
  readonly scope: Scope;
  readonly node: Node;
  readonly index: number;
}

/** The graph, or one call of a function. */
class Scope {
  private readonly known: Map<string, Origin | undefined>;

  constructor(
    private readonly nodes: ReadonlyMap<string, Node>,
    readonly depth = 0,
    args: readonly (readonly [string, Origin | undefined])[] = [],
  ) {
    this.known = new Map(args);
  }

  origin(input: string | undefined): Origin | undefined {
    const passed: string[] = [];
    let found: Origin | undefined;
    while (input !== undefined && !found) {
      if (this.known.has(input)) {
        found = this.known.get(input);
        break;
      }
      // Known beforehand, so that a cycle ends.
      this.known.set(input, undefined);
      passed.push(input);
      const { node: name, index } = this.parse(input);
      const node = this.nodes.get(name);
      if (node && !PASSES_ON.includes(node.op ?? '')) found = { scope: this, node, index };
      input = node?.input[0];
    }
    for (const step of passed) this.known.set(step, found);
    return found;
  }

  /** A function writes `node:output:1` where the graph writes `node:1`. */
  private parse(input: string): { node: string; index: number } {
    const { node, index } = parseReference(input, (name) => this.nodes.has(name));
    return { node: this.depth > 0 ? node.slice(0, Math.max(0, node.lastIndexOf(':'))) : node, index };
  }
}

export function byName(nodes: readonly Node[]): Map<string, Node> {
  return new Map(nodes.map((node) => [node.name ?? '', node]));
}

function requestOf(origin: Origin | undefined): Request | undefined {
  if (origin?.node.op === 'Restore' || origin?.node.op === 'RestoreSlice') {
    throw new Error('its checkpoint has the format of TensorFlow 0.x. Save it again with a later version.');
  }
  if (origin?.node.op !== 'RestoreV2') return undefined;
  const { scope, node, index } = origin;
  const [key, slice] = [1, 2].map((position) => {
    const listed = scope.origin(node.input[position])?.node.attr.value?.tensor?.stringVal;
    // The last string stands for all that follow.
    return listed?.[index] ?? listed?.at(-1);
  });
  if (!key) throw new Error(`the restore op '${node.name}' does not list its keys`);
  return { key, slice: new TextDecoder().decode(slice) };
}

export function traceRestore(
  graph: Message<'GraphDef'>,
  nodes: ReadonlyMap<string, Node>,
  restoreOp: string,
): Restores {
  const restores: Restores = { variables: new Map(), tables: new Map() };
  const functions = new Map(graph.library?.function.map((body) => [body.signature?.name, body]));
  // Functions that each call the next one twice would take for ever.
  let visitsLeft =
    2 ** 16 + 16 * [...functions.values()].reduce((sum, { nodeDef }) => sum + nodeDef.length, nodes.size);

  const call = (body: Message<'FunctionDef'>, node: Node, scope: Scope): void => {
    const args = body.signature?.inputArg ?? [];
    visitsLeft -= body.nodeDef.length + args.length;
    if (scope.depth >= MAX_CALL_DEPTH || visitsLeft < 0)
      throw new Error('the calls of its restore op do not end');
    const bound = args.map(({ name = '' }, i) => [name, scope.origin(node.input[i])] as const);
    const inner = new Scope(byName(body.nodeDef), scope.depth + 1, bound);
    for (const step of body.nodeDef) visit(step, inner);
  };
  const visit = (node: Node, scope: Scope): void => {
    const { op = '', input, attr } = node;
    const body = functions.get(CALLS.includes(op) ? attr.f?.func?.name : op);
    if (body) return call(body, node, scope);
    if (!ASSIGNS.includes(op) && !IMPORTS.includes(op)) return;
    const target = scope.origin(input[0]);
    const [first, second] = [1, 2].map((position) => requestOf(scope.origin(input[position])));
    if (target?.scope.depth !== 0 || !first) return;
    const { name = '' } = target.node;
    if (ASSIGNS.includes(op)) restores.variables.set(name, first);
    else if (second) restores.tables.set(name, [first, second]);
  };

  const top = new Scope(nodes);
  for (const name of ancestors([restoreOp], nodes)) {
    const node = nodes.get(name);
    if (!node) throw new Error(`its restore op needs '${name}', but no node is called so`);
    visit(node, top);
  }
  return restores;
}
