// The op that stands in a program for a row that must see shapes or values.
import {
  attr,
  clone,
  type DataType,
  defineOp,
  engine,
  type NamedAttrs,
  type NamedTensors,
  reshape,
  type Tensor,
  tensor,
  transpose,
} from '@isotensor/core';
import { bySlot, isObject } from '../op-slots';
import { findPaddleRow } from './ops';
import {
  type Builder,
  FROM_CHANNELS_LAST,
  type InputKind,
  type Operands,
  type PaddleRow,
  TO_CHANNELS_LAST,
} from './row';

function runNow<T extends Tensor | Tensor[]>(type: string, inputs: Operands, attrs?: NamedAttrs): T {
  return engine().runKernel<T>(type, bySlot(type, inputs) as NamedTensors, attrs);
}

const computing: Builder = {
  op: runNow<Tensor>,
  ops: (_count, ...call) => runNow<Tensor[]>(...call),
  constant: (values, shape, dtype) => tensor([...values], [...shape], dtype),
  scalar: (value, dtype: DataType = 'float32') => tensor(value, [], dtype),
  reshape: (x: Tensor, shape) => reshape(x, shape),
  transpose: (x: Tensor, perm) => transpose(x, perm),
  shape: (x: Tensor) => x.shape,
  dtype: (x: Tensor) => x.dtype,
  isConstant: () => false,
  likelyRank: (x: Tensor) => x.rank,
  isChannelsLast: () => false,
  toChannelsLast: (x: Tensor) => transpose(x, TO_CHANNELS_LAST),
  fromChannelsLast: (x: Tensor) => transpose(x, FROM_CHANNELS_LAST),
};

const ARGUMENT_OF: Record<InputKind, (xs: Tensor[]) => unknown> = {
  one: ([x]) => x,
  optional: ([x]) => x,
  list: (xs) => xs,
  values: (xs) => xs.flatMap((x) => Array.from(x.dataSync())),
};

export const RuntimeOp = defineOp({
  name: 'PaddleOp',
  doc: 'An op of PaddlePaddle that depends on the shapes or the values of its inputs.',
  inputs: { xs: { list: true } },
  outputs: { ys: { list: true } },
  attrs: {
    op: attr.string("Paddle's name for it."),
    known: attr.custom<NamedAttrs>('an object', isObject, 'The arguments that are known beforehand.'),
    slots: attr.custom<[string, number][]>(
      'a list',
      Array.isArray,
      'The others, and how many inputs each takes.',
    ),
  },
  decompose({ xs }, { op, known, slots }): Tensor[] {
    const { inputs, lower, run } = findPaddleRow(op) as PaddleRow;
    const args = { ...known };
    let next = 0;
    for (const [slot, count] of slots)
      args[slot] = ARGUMENT_OF[inputs[slot]](xs.slice(next, (next += count)));
    // A result may be an input, and each output is disposed on its own.
    return ([run ? run(args) : lower?.(args, computing)].flat() as Tensor[]).map((y) => clone(y));
  },
});
