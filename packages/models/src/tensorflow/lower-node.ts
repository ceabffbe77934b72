import type { NamedAttrs } from '@isotensor/core';
import type { OpDesc } from '@isotensor/graph';
import { arrange, checkedOutputCount } from '../op-slots';
import { readAttr } from './attribute-values';
import { field, variableOf } from './graph-def';
import { heldToType } from './integer-types';
import { checkedAttributes } from './node-attributes';
import type { MappedNode } from './operation-mapper';
import type { BlockOf, Emit, Operand, Operands, OpRow } from './row';
import { type Positions, RuntimeNode } from './runtime-node';

/** What lowering a node needs to know of the rest of the graph. */
export interface Surroundings {
  /** The numbers of a constant, which is from then on part of the ops that asked. */
  fold(variable: string): number[] | undefined;
  /** Whether a variable has its value in every run, so that there is no point in waiting for it. */
  isCertain(variable: string): boolean;
  readonly blockOf: BlockOf;
  /** Whether variables may hold lists and handles, which core's ops cannot pass on. */
  readonly hasResources: boolean;
}

/** The variables that a node reads, and those that it only waits for. */
export interface Wiring {
  readonly inputs: readonly string[];
  readonly after: readonly string[];
}

interface Variable {
  name: string;
}

interface Call {
  readonly type: string;
  readonly inputs: Variable[];
  readonly outputs: Variable[];
  readonly attrs: NamedAttrs;
}

/** The ops that one node stands for. Their variables get their final names once the outputs are known. */
class Calls {
  readonly list: Call[] = [];
  readonly emit: Emit = Object.assign((...call: Parameters<Emit>) => this.add(1, ...call)[0], {
    several: (...call: Parameters<Emit['several']>) => this.add(...call),
  });
  private readonly fresh = new Set<Operand>();
  private made = 0;

  constructor(
    private readonly node: string,
    private readonly identity: string,
  ) {}

  nameOutputs(results: readonly Operand[]): void {
    results.forEach((result, index) => {
      const own = this.fresh.has(result) ? result : this.emit(this.identity, [result]);
      this.fresh.delete(own);
      (own as Variable).name = variableOf({ node: this.node, index });
    });
  }

  private add(count: number, type: string, operands: Operands, attrs: NamedAttrs = {}): Operand[] {
    const { inputs, formats } = arrange(type, operands, count);
    const outputs = Array.from({ length: count }, () => ({ name: `${this.node}:part${this.made++}` }));
    for (const output of outputs) this.fresh.add(output);
    this.list.push({ type, inputs: inputs as Variable[], outputs, attrs: { ...attrs, ...formats } });
    return outputs;
  }
}

/** Where each input param is among the node's inputs. */
function findPositions({ params }: MappedNode, length: number, row: OpRow): Positions {
  const positions: Positions = {};
  for (const [name, param] of Object.entries(row.params)) {
    if (param.from === 'attribute') continue;
    const index = params[name].inputIndex ?? 0;
    if (param.from === 'tensor' && param.kind === 'list') {
      positions[name] = Array.from({ length: length - param.followedBy - index }, (_, i) => index + i);
    } else if (index < length) positions[name] = index;
    else throw new Error(`the input ${name} is missing`);
  }
  const taken = new Set(Object.values(positions).flat()).size;
  if (taken !== length) throw new Error(`expected ${taken} inputs, but found ${length}`);
  return positions;
}

function countOutputs({ outputs }: OpRow, args: NamedAttrs): number {
  return checkedOutputCount(typeof outputs === 'function' ? outputs(args) : (outputs?.length ?? 1));
}

/** How the ops of a node are known to errors and to those who watch a run. */
export function labelOf({ name, source, origin = source.op }: MappedNode): Pick<OpDesc, 'name' | 'origin'> {
  return origin === null ? {} : { name, origin };
}

/** The ops that compute a node's outputs. Throws if it cannot run. */
export function lowerNode(node: MappedNode, row: OpRow, wiring: Wiring, graph: Surroundings): OpDesc[] {
  const known = checkedAttributes(node, row);
  const after = [...wiring.after];
  const calls = new Calls(node.name, graph.hasResources ? 'Forward' : 'Identity');
  const { emit } = calls;
  const operands: Record<string, Operand | Operand[]> = {};
  const variableAt = (position: number): Variable => ({ name: wiring.inputs[position] });
  let needsValues = false;
  for (const [name, at] of Object.entries(findPositions(node, wiring.inputs.length, row))) {
    const param = row.params[name];
    if (param.from === 'value') {
      const variable = wiring.inputs[at as number];
      const constant = graph.fold(variable);
      if (constant) {
        known[name] = param.convert(constant);
        // The constant may be all that ties the node to its branch.
        if (!graph.isCertain(variable)) after.push(variable);
        continue;
      }
      needsValues = true;
    }
    operands[name] = Array.isArray(at) ? at.map(variableAt) : variableAt(at);
  }

  const count = countOutputs(row, { ...known, ...operands });
  const compute = (from: typeof operands): Operand[] => {
    if (row.lower && !needsValues && !row.needsShapes?.(known)) {
      return [row.lower({ ...known, ...from }, emit, graph.blockOf)].flat();
    }
    const xs: Operand[] = [];
    const place = (operand: Operand): number => xs.push(operand) - 1;
    const positions: Positions = {};
    for (const [name, held] of Object.entries(from)) {
      positions[name] = Array.isArray(held) ? held.map(place) : place(held);
    }
    return emit.several(count, RuntimeNode.name, { xs }, { op: row.tfOpName, known, positions });
  };
  const { attr } = node.source;
  const type = row.overflows && readAttr.type(field(attr, 'T') ?? field(attr, 'Tout'));
  calls.nameOutputs(type ? heldToType(emit, type, operands, row.overflows, compute) : compute(operands));

  const names = (variables: Variable[]): string[] => variables.map(({ name }) => name);
  const { name, origin } = labelOf(node);
  // Many ops that each wait for many variables would take quadratic time.
  const gate = after.length > 1 && calls.list.length > 1 ? `${node.name}:ready` : undefined;
  const ops = calls.list.map(({ type, inputs, outputs, attrs }): OpDesc => {
    return {
      type,
      inputs: names(inputs),
      outputs: names(outputs),
      attrs,
      after: gate ? [gate] : after,
      name,
      origin,
    };
  });
  if (gate) ops.push({ type: 'Fill', outputs: [gate], attrs: { shape: [], value: 0, dtype: 'bool' }, after });
  return ops;
}
