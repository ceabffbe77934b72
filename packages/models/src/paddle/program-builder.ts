import type { DataType, NamedAttrs, TypedArray } from '@isotensor/core';
import { ARRAY_OF, type DeviceDataType, sizeFromShape } from '@isotensor/core/backend';
import type { OpDesc } from '@isotensor/graph';
import { checkedSize, type Weight } from '../model-data';
import { arrange, checkedOutputCount, MAX_FOLDED_SIZE } from '../op-slots';
import { reshapedWeight, transposedWeight } from './derived-weights';
import { type Builder, FROM_CHANNELS_LAST, type Operand, type Operands, TO_CHANNELS_LAST } from './row';

/** Thrown at a row that asks for what only a run can tell. */
export const NOT_KNOWN_YET = new Error('not known before the model runs');

/** Decoding a constant recurses through those that it is derived from. */
const MAX_DERIVATIONS = 8;

export interface Variable {
  name: string;
  dtype?: DataType;
  likelyRank?: number;
  weight?: Weight;
  derivations?: number;
  /** Whether it is a constant that was built into other constants or into attributes. */
  isFolded?: boolean;
  /** The same values as NHWC. */
  twin?: Variable;
  /** Whether it is computed from its twin, and not the other way. */
  followsTwin?: boolean;
}

interface Call extends Pick<OpDesc, 'type' | 'attrs' | 'name' | 'origin'> {
  readonly inputs: readonly Variable[];
  readonly outputs: readonly Variable[];
}

/** Collects the ops of a program, one op of the file after another. */
export class ProgramBuilder implements Builder {
  private readonly calls: Call[] = [];
  private readonly names = new Set<string>();
  private readonly shared = new Map<string, Variable>();
  /** What the present node has made, and nothing else stands for yet. */
  private readonly unclaimed = new Set<Variable>();
  private node = { name: '', origin: '' };

  /** @param allowance how many elements the constants that are derived from others may have in all. */
  constructor(private allowance: number) {}

  uniqueName(wanted: string): string {
    let name = wanted;
    while (this.names.has(name)) name += `#${this.names.size}`;
    this.names.add(name);
    return name;
  }

  beginNode(name: string, origin: string): void {
    this.node = { name, origin };
    this.unclaimed.clear();
  }

  /** A variable with these values that stands for nothing else, so that it can be named and fed. */
  claim(x: Operand): Variable {
    const { weight } = x as Variable;
    let own = x as Variable;
    if (!this.unclaimed.has(own)) own = weight ? this.reshape(x, weight.shape) : this.op('Identity', [x]);
    this.unclaimed.delete(own);
    return own;
  }

  /** The numbers of small constants, which are from then on part of the op that asked. */
  fold(xs: readonly Variable[]): number[] | undefined {
    const size = xs.reduce(
      (total, { weight }) => total + (weight ? sizeFromShape(weight.shape) : Infinity),
      0,
    );
    if (size > MAX_FOLDED_SIZE) return undefined;
    for (const x of xs) x.isFolded = true;
    return xs.flatMap(({ weight }) => Array.from(weight?.values() as TypedArray));
  }

  /** The ops, and the constants that they or the results need. */
  finish(results: readonly Variable[]): { ops: OpDesc[]; weights: Map<string, Weight> } {
    const weights = new Map<string, Weight>();
    for (const { name, weight } of [results, ...this.calls.map(({ inputs }) => inputs)].flat()) {
      if (weight) weights.set(name, weight);
    }
    const ops = this.calls.map(({ inputs, outputs, ...call }) => ({
      ...call,
      inputs: inputs.map(({ name }) => name),
      outputs: outputs.map(({ name }) => name),
    }));
    return { ops, weights };
  }

  op(type: string, inputs: Operands, attrs?: NamedAttrs): Variable {
    return this.ops(1, type, inputs, attrs)[0];
  }

  ops(count: number, type: string, operands: Operands, attrs: NamedAttrs = {}): Variable[] {
    const { inputs, formats } = arrange(type, operands, count);
    const outputs = Array.from({ length: checkedOutputCount(count) }, () => this.fresh());
    this.calls.push({
      type,
      inputs: inputs as Variable[],
      outputs,
      attrs: { ...attrs, ...formats },
      ...this.node,
    });
    return outputs;
  }

  constant(values: readonly number[], shape: readonly number[], dtype: DataType): Variable {
    if (checkedSize(shape) !== values.length)
      throw new Error(`${values.length} values do not fill [${shape}]`);
    const decode = (): TypedArray => new ARRAY_OF[dtype as DeviceDataType](values);
    return this.fresh({ dtype, weight: { shape, dtype, values: decode } });
  }

  scalar(value: number, dtype: DataType = 'float32'): Variable {
    return this.once(`${dtype} ${value}`, () => this.constant([value], [], dtype));
  }

  reshape(x: Operand, shape: readonly number[]): Variable {
    return this.derive(x, (weight) => reshapedWeight(weight, shape)) ?? this.op('Reshape', [x], { shape });
  }

  transpose(x: Operand, perm: readonly number[]): Variable {
    const make = (): Variable =>
      this.derive(x, (weight) => transposedWeight(weight, perm)) ?? this.op('Transpose', [x], { perm });
    // Several convolutions may have one filter.
    return this.isConstant(x) ? this.once(`[${perm}] ${(x as Variable).name}`, make) : make();
  }

  shape(x: Operand): readonly number[] {
    return known((x as Variable).weight).shape;
  }

  dtype(x: Operand): DataType {
    return known((x as Variable).dtype);
  }

  isConstant(x: Operand): boolean {
    return (x as Variable).weight !== undefined;
  }

  likelyRank(x: Operand): number | undefined {
    const { weight, likelyRank } = x as Variable;
    return weight?.shape.length ?? likelyRank;
  }

  isChannelsLast(x: Operand): boolean {
    return (x as Variable).followsTwin === true;
  }

  toChannelsLast(x: Operand): Variable {
    const own = x as Variable;
    own.twin ??= own.weight ? this.transpose(x, TO_CHANNELS_LAST) : this.relaid(own, TO_CHANNELS_LAST);
    this.unclaimed.delete(own.twin);
    own.twin.dtype ??= own.dtype;
    return own.twin;
  }

  fromChannelsLast(x: Operand): Variable {
    const twin = this.claim(x);
    return Object.assign(this.relaid(twin, FROM_CHANNELS_LAST), { twin, followsTwin: true, likelyRank: 4 });
  }

  /** It belongs to no node, since it runs only if, and when, some other node needs it. */
  private relaid(x: Variable, perm: readonly number[]): Variable {
    const y = this.fresh();
    this.calls.push({ type: 'Transpose', inputs: [x], outputs: [y], attrs: { perm } });
    return y;
  }

  private once(key: string, make: () => Variable): Variable {
    const variable = this.shared.get(key) ?? make();
    this.shared.set(key, variable);
    this.unclaimed.delete(variable);
    return variable;
  }

  private derive(x: Operand, change: (weight: Weight) => Weight): Variable | undefined {
    const source = x as Variable;
    const { weight, derivations = 0 } = source;
    if (!weight || derivations >= MAX_DERIVATIONS) return undefined;
    if ((this.allowance -= sizeFromShape(weight.shape)) < 0) return undefined;
    source.isFolded = true;
    return this.fresh({ dtype: weight.dtype, weight: change(weight), derivations: derivations + 1 });
  }

  private fresh(facts: Partial<Variable> = {}): Variable {
    const variable = { ...facts, name: this.uniqueName(`${this.node.name}:part`) };
    this.unclaimed.add(variable);
    return variable;
  }
}

function known<T>(fact: T | undefined): T {
  if (fact === undefined) throw NOT_KNOWN_YET;
  return fact;
}
