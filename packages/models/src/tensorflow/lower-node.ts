import type { NamedAttrs } from '@isotensor/core';
import type { NamedSlot } from '@isotensor/core/backend';
import type { OpDesc } from '@isotensor/graph';
import { variableOf } from './graph-def';
import { checkedAttributes } from './node-attributes';
import type { MappedNode } from './operation-mapper';
import { bySlot, type Positions, RefusedNode, RuntimeNode, slotsOf } from './operators';
import { findRow } from './ops';
import type { Emit, Operand, Operands, OpRow } from './row';

const MAX_OUTPUTS = 65536;

/** What lowering a node needs to know of the rest of the graph. */
export interface Surroundings {
  /** The numbers of a constant, which is from then on part of the ops that asked. */
  fold(variable: string): number[] | undefined;
  /** Whether a variable has its value in every run, so that there is no point in waiting for it. */
  isCertain(variable: string): boolean;
  /** The outputs of a node that others read. */
  usedOutputs(node: string): number[];
  /** Whether variables may hold lists, which core's ops cannot pass on. */
  readonly hasResources: boolean;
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

function needsFormat(slots: readonly NamedSlot[]): boolean {
  return slots.length > 1 && slots.some(({ list, optional }) => list || optional);
}

function offsetsOf(lengths: readonly number[]): number[] {
  return lengths.reduce((offsets, length, i) => [...offsets, offsets[i] + length], [0]);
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

  private add(count: number, type: string, operands: Operands, givenAttrs: NamedAttrs = {}): Operand[] {
    const { inputSlots, outputSlots } = slotsOf(type);
    const given = bySlot(type, operands);
    const slots = inputSlots.map(({ name }) => [given[name] ?? []].flat() as Variable[]);
    const attrs = { ...givenAttrs };
    if (needsFormat(inputSlots)) attrs.input_format = offsetsOf(slots.map(({ length }) => length));
    if (needsFormat(outputSlots)) {
      attrs.output_format = offsetsOf(
        outputSlots.map(({ list }) => (list ? count + 1 - outputSlots.length : 1)),
      );
    }
    const outputs = Array.from({ length: count }, () => ({ name: `${this.node}:part${this.made++}` }));
    for (const output of outputs) this.fresh.add(output);
    this.list.push({ type, inputs: slots.flat(), outputs, attrs });
    return outputs;
  }
}

/** Where each input param is among the node's inputs. */
function findPositions({ reads: { length }, params }: MappedNode, row: OpRow): Positions {
  const positions: Positions = {};
  for (const [name, param] of Object.entries(row.params)) {
    if (param.from === 'attribute') continue;
    const index = params[name].inputIndex ?? 0;
    if (param.from === 'tensor' && param.kind === 'list') {
      positions[name] = Array.from({ length: length - param.followedBy - index }, (_, i) => index + i);
    } else if (index < length) positions[name] = index;
    else if (param.from === 'value' || param.kind === 'one') throw new Error(`the input ${name} is missing`);
  }
  const taken = new Set(Object.values(positions).flat()).size;
  if (taken !== length) throw new Error(`expected ${taken} inputs, but found ${length}`);
  return positions;
}

function countOutputs({ outputs }: OpRow, args: NamedAttrs): number {
  const count = typeof outputs === 'number' ? outputs : outputs(args);
  if (count >= 0 && count <= MAX_OUTPUTS) return count;
  throw new Error(`a node has from 0 to ${MAX_OUTPUTS} outputs, but this one would have ${count}`);
}

function lowerRow(node: MappedNode, row: OpRow, after: string[], graph: Surroundings): OpDesc[] {
  const known = checkedAttributes(node, row);
  const inputs = node.reads.map(variableOf);
  const calls = new Calls(node.name, graph.hasResources ? 'Forward' : 'Identity');
  const operands: Record<string, Operand | Operand[]> = {};
  const positions: Positions = {};
  const read: Variable[] = [];
  const take = (position: number): number => read.push({ name: inputs[position] }) - 1;
  let needsValues = false;
  for (const [name, at] of Object.entries(findPositions(node, row))) {
    const param = row.params[name];
    if (param.from === 'value') {
      const variable = inputs[at as number];
      const constant = graph.fold(variable);
      if (constant) {
        known[name] = param.convert(constant);
        // The constant may be all that ties the node to its branch.
        if (!graph.isCertain(variable)) after.push(variable);
        continue;
      }
      needsValues = true;
    }
    const own = (positions[name] = Array.isArray(at) ? at.map(take) : take(at));
    operands[name] = Array.isArray(own) ? own.map((position) => read[position]) : read[own];
  }
  const count = countOutputs(row, { ...known, ...operands });
  const results =
    row.lower && !needsValues && !row.needsShapes?.(known)
      ? row.lower({ ...known, ...operands }, calls.emit)
      : calls.emit.several(count, RuntimeNode.name, { xs: read }, { op: row.tfOpName, known, positions });
  calls.nameOutputs([results].flat());
  const names = (variables: Variable[]): string[] => variables.map(({ name }) => name);
  return calls.list.map(({ type, inputs, outputs, attrs }) => {
    return { type, inputs: names(inputs), outputs: names(outputs), attrs, after, name: node.name };
  });
}

/** The variables that stand for the nodes that a node waits for. */
export function awaitedBy(node: MappedNode, graph: Pick<Surroundings, 'isCertain'>): string[] {
  return node.waitsFor
    .map((name) => variableOf({ node: name, index: 0 }))
    .filter((name) => !graph.isCertain(name));
}

/** The ops that compute a node's outputs, or else one that tells why it cannot run. */
export function lowerNode(node: MappedNode, graph: Surroundings): OpDesc[] {
  const { name, source } = node;
  const row = findRow(source.op);
  let reason = `the op ${source.op} is not supported`;
  try {
    if (row) return lowerRow(node, row, awaitedBy(node, graph), graph);
  } catch (error) {
    reason = `${source.op}: ${(error as Error).message}`;
  }
  const outputs = graph.usedOutputs(name).map((index) => variableOf({ node: name, index }));
  const [inputs, after] = [node.reads.map(variableOf), awaitedBy(node, graph)];
  return [{ type: RefusedNode.name, inputs, outputs, after, attrs: { reason }, name }];
}
