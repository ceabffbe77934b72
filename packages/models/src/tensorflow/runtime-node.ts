// The operator that stands in a program for a node that could not be lowered beforehand.
import { attr, defineOp, engine, type NamedAttrs, type NamedTensors, Tensor, tidy } from '@isotensor/core';
import { withBackend } from '@isotensor/core/internal';
import { type DeviceContext, Operator, OpRegistry, type Scope, type Value } from '@isotensor/graph';
import { bySlot, isObject } from '../op-slots';
import { runGrouped } from './grouped';
import { findRow } from './ops';
import type { Emit, Operands, OpRow } from './row';

/** For each param that is read at run time, its position among the inputs, or those of a list. */
export type Positions = Record<string, number | number[]>;

function runNow<T extends Tensor | Tensor[]>(type: string, inputs: Operands, attrs?: NamedAttrs): T {
  const tensors = bySlot(type, inputs) as NamedTensors;
  return (runGrouped(type, tensors, attrs ?? {}) as T) ?? engine().runKernel<T>(type, tensors, attrs);
}

const eagerly: Emit = Object.assign(runNow<Tensor>, {
  several: (_count: number, ...call: Parameters<typeof runNow>) => runNow<Tensor[]>(...call),
});

const noBlocks = (): never => {
  throw new Error('a function cannot be lowered at run time');
};

function numbersOf(value: Value): number[] {
  if (value instanceof Tensor && value.dtype !== 'string') return [...value.dataSync()];
  throw new Error('expected a tensor of numbers');
}

export const RuntimeNode = defineOp({
  name: 'TensorFlowOp',
  doc: 'A TensorFlow op that depends on the shapes or the values of its inputs.',
  inputs: { xs: { list: true } },
  outputs: { ys: { list: true } },
  attrs: {
    op: attr.string("TensorFlow's name for it."),
    known: attr.custom<NamedAttrs>('an object', isObject, 'The params whose values are known beforehand.'),
    positions: attr.custom<Positions>('an object', isObject, 'Where the others are among the inputs.'),
  },
});

OpRegistry.register(
  RuntimeNode,
  class extends Operator {
    private readonly row = findRow(this.attrs.op as string) as OpRow;
    private readonly positions = Object.entries(this.attrs.positions as Positions);
    // A row that asks how often it has run gives something else each time.
    override readonly isPure = (this.row.run?.length ?? 0) < 2;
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
        else args[name] = param.from === 'value' ? param.convert(numbersOf(inputs[at])) : inputs[at];
      }
      const results = [run ? run(args, this.runs++) : lower?.(args, eagerly, noBlocks)].flat() as Value[];
      // Each output is disposed on its own.
      const taken = new Set<Value>(inputs);
      return results.map((result) => (taken.has(result) ? result.clone() : (taken.add(result), result)));
    }
  },
);
