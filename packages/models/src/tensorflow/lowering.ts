import { sizeFromShape } from '@isotensor/core/backend';
import type { OpDesc } from '@isotensor/graph';
import { inContext } from '../error-context';
import type { State, Weight } from '../model-data';
import { MAX_FOLDED_SIZE } from '../op-slots';
import { countOutputs, findUserOp, type UserOp, userOpDesc } from '../user-ops';
import { plainAttr, readAttr, toType } from './attribute-values';
import { field, firstOutputOf, type NodeDef, type Reference, variableOf } from './graph-def';
import { inlineTensor } from './inline-tensor';
import { BEYOND_INT32 } from './integer-types';
import { labelOf, lowerNode, type Surroundings, type Wiring } from './lower-node';
import { checkedAttributes } from './node-attributes';
import type { MappedNode } from './operation-mapper';
import { findRow, makesResources } from './ops';
import type { BlockOf, OpRow } from './row';
import type { StoredGraph } from './stored-graph';
import { isWide, WideValues } from './wide-constants';

/** Training leaves large constants of one value behind, which variables started from. */
const MAX_IDLE_REPEATS = 4096;

/** The `shared_name` by which TensorFlow 2 marks a resource that shares nothing. */
const ANONYMOUS = 'cd2c89b7-88b7-44c8-ad83-06c2a9158347';

/** What the nodes of a graph and of its functions share while they are lowered. */
export class Lowering implements Surroundings {
  readonly weights = new Map<string, Weight>();
  readonly states = new Map<string, State>();
  readonly folded = new Set<string>();
  readonly hasResources: boolean;
  private readonly hasBranches: boolean;
  private readonly constants = new Map<string, Weight>();
  /** So that all the copies of a function share its constants. */
  private readonly decoded = new Map<NodeDef, Weight>();
  private readonly sharedStates = new Map<string, State>();
  /** The handle behind each output that is a variable of TensorFlow 1. */
  private readonly references = new Map<string, string>();
  private readonly wide = new WideValues();
  private readonly certain = new Set<string>();
  private readonly used = new Map<string, Set<string>>();

  /** @param ops all that occur in the graph and in its functions. */
  constructor(
    private readonly stored: StoredGraph,
    ops: ReadonlySet<string>,
    readonly blockOf: BlockOf,
    private readonly isNeeded: (node: MappedNode) => boolean,
  ) {
    this.hasBranches = ops.has('Switch');
    this.hasResources = [...ops].some(makesResources);
  }

  /** Tells of an output that is read. That is how the outputs of an unknown op are known. */
  expect(read: Reference): void {
    if (read.index === 0) return;
    this.used.set(read.node, (this.used.get(read.node) ?? new Set<string>()).add(variableOf(read)));
  }

  /** The ops that compute a node's outputs, or else one that tells why it cannot run. */
  lower(node: MappedNode): OpDesc[] {
    if (node.op === 'placeholder') {
      this.certain.add(firstOutputOf(node.name));
      return [];
    }
    const { op } = node.source;
    // An output that the op lacks is its reader's fault.
    const inputs = node.reads.filter(({ index }) => index >= 0).map(variableOf);
    const wiring = { inputs, after: this.awaitedBy(node) };
    if (op === 'Const') return this.lowerConstant(node, wiring);
    const [userOp, row] = [node.origin === undefined ? findUserOp(op) : undefined, findRow(op)];
    try {
      if (node.fault) throw new Error(node.fault);
      if (userOp) return [lowerUserOp(node, userOp, wiring)];
      if (row) return row.state ? this.lowerState(node, row, wiring) : this.lowerRow(node, row, wiring);
    } catch (error) {
      return [this.refusal(node, wiring, `${op}: ${(error as Error).message}`)];
    }
    return [this.refusal(node, wiring, `the op ${op} is not supported`)];
  }

  fold(variable: string): number[] | undefined {
    const weight = this.constants.get(variable);
    if (!weight || weight.dtype === 'string' || sizeFromShape(weight.shape) > MAX_FOLDED_SIZE)
      return undefined;
    this.folded.add(variable);
    return Array.from(weight.values() as ArrayLike<number>);
  }

  isCertain(variable: string): boolean {
    return this.certain.has(variable);
  }

  /** The variables that stand for the nodes that a node waits for. */
  private awaitedBy({ inputs, reads }: MappedNode): string[] {
    if (inputs.length === reads.length) return [];
    // A Switch has run even if its first output is empty.
    return inputs
      .slice(reads.length)
      .flatMap((node) => (node.op === 'switch' ? node.reads.map(variableOf) : firstOutputOf(node.name)))
      .filter((variable) => !this.isCertain(variable));
  }

  private refusal(node: MappedNode, wiring: Wiring, reason: string): OpDesc {
    const outputs = [firstOutputOf(node.name), ...(this.used.get(node.name) ?? [])];
    return { type: 'Refused', ...wiring, outputs, attrs: { reason }, ...labelOf(node) };
  }

  private lowerRow(node: MappedNode, row: OpRow, wiring: Wiring): OpDesc[] {
    const { inputs, passesOn } = this.wide.admit(row.tfOpName, wiring.inputs);
    const after = [...wiring.after];
    const reads: OpDesc[] = [];
    // An input that is not the variable's own node is an assignment to it, which must come first.
    const assignmentAt = (position: number): string[] =>
      findRow(node.inputs[position].source.op)?.state ? [] : [inputs[position]];
    const own = inputs.map((input, position) => {
      const handle = this.references.get(input);
      if (position === 0 && row.takesReference) {
        if (handle === undefined) throw new Error('its first input must be a variable');
        if (row.givesReference) this.references.set(firstOutputOf(node.name), handle);
        after.push(...assignmentAt(position));
        return handle;
      }
      if (handle === undefined || wiring.after.length === 0) return input;
      // What it waits for may change the variable, so it must not share an earlier reading.
      const fresh = `${node.name}:read${position}`;
      const before = [...wiring.after, ...assignmentAt(position)];
      reads.push({ type: 'ReadVariable', inputs: [handle], outputs: [fresh], after: before });
      return fresh;
    });
    const ops = [...reads, ...lowerNode(node, row, { inputs: own, after }, this)];
    if (!passesOn) return ops;
    const [refusal, hidden] = this.wide.hide(firstOutputOf(node.name), labelOf(node));
    const rename = (variable: string): string => (variable === firstOutputOf(node.name) ? hidden : variable);
    return [refusal, ...ops.map((op) => ({ ...op, outputs: op.outputs?.map(rename) }))];
  }

  private lowerConstant(node: MappedNode, wiring: Wiring): OpDesc[] {
    const weight = this.weightOf(node);
    if (!weight) return [this.refusal(node, wiring, 'Const: its type is not supported')];
    if ((weight.repeats ?? 0) > MAX_IDLE_REPEATS && !this.isNeeded(node)) {
      return [
        this.refusal(node, wiring, "Const: it was not loaded, since the model's outputs do not need it"),
      ];
    }
    const [refusal, variable] = isWide(node.source, weight)
      ? this.wide.hide(firstOutputOf(node.name), labelOf(node))
      : [undefined, firstOutputOf(node.name)];
    const [holder, ops] = this.hold(node, variable, wiring);
    if (refusal && ops.length === 0) this.certain.add(firstOutputOf(node.name));
    this.constants.set(variable, weight);
    this.weights.set(holder, weight);
    return refusal ? [refusal, ...ops] : ops;
  }

  private lowerState(node: MappedNode, row: OpRow, wiring: Wiring): OpDesc[] {
    const { attr } = node.source;
    const initial = node.caller === undefined ? this.stored.variables?.get(node.name) : undefined;
    if (initial && isWide(node.source, initial)) throw new Error(BEYOND_INT32);
    const ownName = readAttr.bool(field(attr, 'useNodeNameSharing')) ? node.source.name : node.name;
    const sharedName = readAttr.string(field(attr, 'sharedName'));
    const name = !sharedName || sharedName === ANONYMOUS ? ownName : sharedName;
    const key = JSON.stringify([row.dlOpName, readAttr.string(field(attr, 'container')) ?? '', name]);
    const fresh = row.state?.(checkedAttributes(node, row), this.stored.assets ?? new Map()) as State;
    const state = this.sharedStates.get(key) ?? fresh;
    state.initial ??= initial;
    this.sharedStates.set(key, state);

    const handle = row.lower ? `${node.name}:handle` : firstOutputOf(node.name);
    const [holder, ops] = this.hold(node, handle, wiring);
    this.states.set(holder, state);
    if (!row.lower) return ops;
    this.references.set(firstOutputOf(node.name), handle);
    return [...ops, ...lowerNode(node, row, { inputs: [handle], after: [] }, this)];
  }

  /** The variable to put a given value in, and the ops that lead from there to `variable`. */
  private hold(node: MappedNode, variable: string, { after }: Wiring): [string, OpDesc[]] {
    // Waiting for another node is how a constant comes to belong to a branch. It has no other effect.
    const holder = this.hasBranches && after.length > 0 ? `${node.name}:value` : variable;
    this.certain.add(holder);
    if (holder === variable) return [holder, []];
    return [holder, [{ type: 'Forward', inputs: [holder], outputs: [variable], after }]];
  }

  /** `undefined` for a type that no tensor can have. */
  private weightOf({ source, caller }: MappedNode): Weight | undefined {
    const proto = field(field(source.attr, 'value'), 'tensor');
    const stored = this.stored.weights.get(source.name);
    try {
      // A name in a function may also be that of a weight of the graph.
      const weight =
        this.decoded.get(source) ??
        (caller === undefined ? stored : undefined) ??
        inlineTensor(proto) ??
        stored;
      if (weight) return (this.decoded.set(source, weight), weight);
      const type = field(proto, 'dtype');
      if (type !== undefined && !toType(type)) return undefined;
      throw new Error('its value is neither among the weights nor in the node');
    } catch (cause) {
      throw inContext(`the constant '${source.name}'`, cause);
    }
  }
}

function lowerUserOp(node: MappedNode, op: UserOp, wiring: Wiring): OpDesc {
  const attrs = Object.entries(node.source.attr ?? {})
    .filter(([name]) => !name.startsWith('_'))
    .map(([name, raw]) => [name, plainAttr(raw)]);
  const outputs = Array.from({ length: countOutputs(op) }, (_, index) =>
    variableOf({ node: node.name, index }),
  );
  return userOpDesc(op, Object.fromEntries(attrs), { ...wiring, outputs, ...labelOf(node) });
}
