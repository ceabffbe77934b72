// A plain call is replaced by a copy of the function's nodes, so that pruning and folding see through it, and
// its nodes can be fed and fetched. Where copying would not end, or would take too long, the call stays a call.
import { withContext } from '../error-context';
import { findUserOp } from '../user-ops';
import { readAttr } from './attribute-values';
import { argNames, type FunctionBody, parseFunction } from './function-def';
import { field, type GraphDef, listField, type NodeDef, type Reference } from './graph-def';
import { unknownAttribute } from './node-attributes';
import type { ParsedNode } from './operation-mapper';
import { findRow } from './ops';

/** The names of copied nodes grow with the depth. */
const MAX_DEPTH = 16;
/** The nodes that may be copied: this many, and some times the size of the library. */
const BUDGET = { nodes: 20_000, libraries: 4 };

/** A function's nodes between a placeholder for each argument and one node that has all the results. */
export interface BlockNodes {
  readonly nodes: ParsedNode[];
  readonly args: readonly string[];
  readonly results: string;
}

function madeUp(
  name: string,
  op: string,
  reads: readonly Reference[],
  waitsFor: readonly string[],
): ParsedNode {
  return { name, source: { name, op }, reads, waitsFor, origin: null };
}

/** The node that stands for a call once its function has been copied. */
function gathering(name: string, results: readonly Reference[], effects: readonly string[]): ParsedNode {
  return madeUp(name, results.length > 0 ? 'IdentityN' : 'NoOp', results, effects);
}

export class Library {
  /** The ops of the graph and of all its functions. */
  readonly ops = new Set<string>();
  private readonly definitions = new Map<string, unknown>();
  private readonly bodies = new Map<string, FunctionBody>();
  /** The names that are taken, and how often each was asked for again. */
  private readonly names: Map<string, number>;
  private budget = BUDGET.nodes;

  constructor(graphDef: GraphDef, nodes: readonly ParsedNode[]) {
    this.names = new Map(nodes.map(({ name }) => [name, 0]));
    for (const { source } of nodes) this.ops.add(source.op);
    for (const definition of listField(field(graphDef, 'library'), 'function')) {
      this.definitions.set(String(field(field(definition, 'signature'), 'name')), definition);
      for (const source of listField(definition, 'nodeDef')) this.ops.add(String(field(source, 'op')));
      this.budget += BUDGET.libraries * listField(definition, 'nodeDef').length;
    }
  }

  /** The graph's nodes, with its calls replaced. */
  expand(nodes: readonly ParsedNode[]): readonly ParsedNode[] {
    if (this.definitions.size === 0) return nodes;
    const expanded: ParsedNode[] = [];
    for (const node of nodes) this.add(node, [], expanded);
    return expanded;
  }

  /** For a function that a loop, a branch or a remaining call runs. */
  blockNodes(name: string): BlockNodes {
    const body = this.bodyOf(name);
    const args = body.args.map((arg) => this.unique(`${name}/${arg}`));
    const nodes = args.map((arg) => madeUp(arg, 'Placeholder', [], []));
    const given = args.map((node) => ({ node, index: 0 }));
    const { results, effects } = this.copy(body, name, given, [], [name], nodes);
    const last = gathering(this.unique(name), results, effects);
    nodes.push(last);
    return { nodes, args, results: last.name };
  }

  bodyOf(name: string): FunctionBody {
    const definition = this.definitions.get(name);
    if (!definition) throw new Error(`the graph has no function called '${name}'`);
    const outputsOf = (op: string): string[] | undefined =>
      this.isFunctionOp(op) ? argNames(this.definitions.get(op), 'outputArg') : undefined;
    const body =
      this.bodies.get(name) ??
      withContext(`the function '${name}'`, () => parseFunction(definition, outputsOf));
    this.bodies.set(name, body);
    return body;
  }

  private isFunctionOp(op: string): boolean {
    return this.definitions.has(op) && !findRow(op) && !findUserOp(op);
  }

  /** @param callers the functions that are being copied, the outermost first. */
  private add(given: ParsedNode, callers: readonly string[], into: ParsedNode[]): void {
    const node = this.isFunctionOp(given.source.op) ? asPartitionedCall(given) : given;
    const name = calledFunction(node);
    const body = name !== undefined && this.definitions.has(name) ? this.bodyOf(name) : undefined;
    const size = body ? body.nodes.length + body.args.length + body.results.length : Infinity;
    const fits = size <= this.budget && callers.length < MAX_DEPTH && !callers.includes(name as string);
    if (!body || !fits || body.args.length !== node.reads.length) return void into.push(node);
    this.budget -= size;
    const after = this.addEntry(node, into);
    const { results, effects } = this.copy(
      body,
      node.name,
      node.reads,
      after,
      [...callers, name as string],
      into,
    );
    into.push({ ...gathering(node.name, results, [...after, ...effects]), origin: node.source.op });
  }

  /** Adds one node for the copy to wait on, in place of all that the call waits for, if it needs one. */
  private addEntry({ name, reads, waitsFor }: ParsedNode, into: ParsedNode[]): string[] {
    const awaited = [...waitsFor];
    // In a graph with Switch nodes, the inputs also tell which branch or loop the call is in.
    for (const read of this.ops.has('Switch') ? reads : []) {
      const gate = madeUp(this.unique(`${name}/gate`), 'Identity', [read], []);
      into.push(gate);
      awaited.push(gate.name);
    }
    if (awaited.length === 0) return [];
    const entry = madeUp(this.unique(`${name}/entry`), 'NoOp', [], awaited);
    into.push(entry);
    return [entry.name];
  }

  private copy(
    body: FunctionBody,
    caller: string,
    args: readonly Reference[],
    after: readonly string[],
    callers: readonly string[],
    into: ParsedNode[],
  ): Pick<FunctionBody, 'results' | 'effects'> {
    const given = new Map(body.args.map((arg, i) => [arg, args[i]]));
    const names = new Map(body.nodes.map(({ name }) => [name, this.unique(`${caller}/${name}`)]));
    const rename = (name: string): string => names.get(name) ?? (given.get(name) as Reference).node;
    const redirect = ({ node, index }: Reference): Reference =>
      given.get(node) ?? { node: rename(node), index };
    for (const node of body.nodes) {
      // The others wait through these.
      const isFirst = node.reads.every((read) => given.has(read.node));
      const waitsFor = [...node.waitsFor.map(rename), ...(isFirst ? after : [])];
      const reads = node.reads.map(redirect);
      this.add({ ...node, name: rename(node.name), reads, waitsFor, caller }, callers, into);
    }
    return { results: body.results.map(redirect), effects: body.effects.map(rename) };
  }

  private unique(wanted: string): string {
    let name = wanted;
    while (this.names.has(name)) {
      const count = (this.names.get(wanted) ?? 0) + 1;
      this.names.set(wanted, count);
      name = `${wanted}_${count}`;
    }
    this.names.set(name, 0);
    return name;
  }
}

function asPartitionedCall(node: ParsedNode): ParsedNode {
  const { name, op, attr } = node.source;
  const source: NodeDef = { name, op: 'PartitionedCall', attr: { ...attr, f: { func: { name: op } } } };
  return { ...node, source };
}

function calledFunction({ source, fault }: ParsedNode): string | undefined {
  const row = findRow(source.op);
  if (fault || row?.dlOpName !== 'call' || findUserOp(source.op)) return undefined;
  return unknownAttribute(source, row) === undefined ? readAttr.func(field(source.attr, 'f')) : undefined;
}
