// The operators that stand in a program for nodes that could not be lowered beforehand.
import {
  attr,
  defineOp,
  engine,
  type NamedAttrs,
  type NamedTensors,
  type Tensor,
  tidy,
} from '@isotensor/core';
import { getOpDefinition, type NamedSlot, withBackend } from '@isotensor/core/backend';
import { type DeviceContext, Operator, OpRegistry, type Scope, type Value } from '@isotensor/graph';
import { findRow } from './ops';
import type { Emit, Operand, Operands, OpRow } from './row';

/** For each param that is read at run time, its position among the inputs, or those of a list. */
export type Positions = Record<string, number | number[]>;

export function slotsOf(type: string): Record<'inputSlots' | 'outputSlots', readonly NamedSlot[]> {
  const definition = getOpDefinition(type);
  if (!definition) throw new Error(`no op is defined as '${type}'`);
  return definition;
}

export function bySlot(type: string, inputs: Operands): Record<string, Operand | Operand[] | undefined> {
  if (!Array.isArray(inputs)) return inputs;
  const { inputSlots } = slotsOf(type);
  return Object.fromEntries(inputs.map((operand, i) => [inputSlots[i].name, operand]));
}

function runNow<T extends Tensor | Tensor[]>(type: string, inputs: Operands, attrs?: NamedAttrs): T {
  return engine().runKernel<T>(type, bySlot(type, inputs) as NamedTensors, attrs);
}

const eagerly: Emit = Object.assign(runNow<Tensor>, {
  several: (_count: number, ...call: Parameters<typeof runNow>) => runNow<Tensor[]>(...call),
});

const isRecord = (value: unknown): boolean => typeof value === 'object';

export const RuntimeNode = defineOp({
  name: 'TensorFlowOp',
  doc: 'A TensorFlow op that depends on the shapes or the values of its inputs.',
  inputs: { xs: { list: true } },
  outputs: { ys: { list: true } },
  attrs: {
    op: attr.string("TensorFlow's name for it."),
    known: attr.custom<NamedAttrs>('an object', isRecord, 'The params whose values are known beforehand.'),
    positions: attr.custom<Positions>('an object', isRecord, 'Where the others are among the inputs.'),
  },
});

OpRegistry.register(
  RuntimeNode,
  class extends Operator {
    private readonly row = findRow(this.attrs.op as string) as OpRow;
    private readonly positions = Object.entries(this.attrs.positions as Positions);
    private runs = 0;

    run(scope: Scope, device: DeviceContext): void {
      const inputs = this.readInputs(scope).xs as Tensor[];
      const results = withBackend(device.backendName, () => tidy(() => this.compute(inputs)));
      this.storeOutputs(scope, results);
    }

    private compute(inputs: Tensor[]): Value[] {
      const { params, lower, run } = this.row;
      const args = { ...(this.attrs.known as NamedAttrs) };
      for (const [name, at] of this.positions) {
        const param = params[name];
        if (Array.isArray(at)) args[name] = at.map((position) => inputs[position]);
        else args[name] = param.from === 'value' ? param.convert([...inputs[at].dataSync()]) : inputs[at];
      }
      const results = [run ? run(args, this.runs++) : lower?.(args, eagerly)].flat() as Value[];
      // Each output is disposed on its own.
      const isShared = (result: Value, i: number): boolean =>
        inputs.includes(result as Tensor) || results.indexOf(result) < i;
      return results.map((result, i) => (isShared(result, i) ? (result as Tensor).clone() : result));
    }
  },
);

export const RefusedNode = defineOp({
  name: 'Refused',
  doc: 'A node that cannot run. It does no harm until a run needs it.',
  inputs: { xs: { list: true } },
  outputs: { ys: { list: true } },
  attrs: { reason: attr.string() },
});

OpRegistry.register(
  RefusedNode,
  class extends Operator {
    override init(): void {
      this.run();
    }

    run(): never {
      throw new Error(this.attrs.reason as string);
    }
  },
);
