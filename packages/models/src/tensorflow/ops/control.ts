import * as tf from '@isotensor/core';
import { stringBytes } from '@isotensor/core/backend';
import type { Program } from '@isotensor/graph';
import { attribute, input } from '../params';
import { type Emit, type Operand, type OpRow, rows } from '../row';
import { constant } from './fragments';

const x = input.tensor(0);

/** The edges of a loop pass their value on. The loop itself is found by the form of the graph. */
function passes(tfOpNames: string): OpRow[] {
  return rows(tfOpNames, { params: { x }, lower: (args) => args.x });
}

/** A scalar counts unless it is zero or the empty string, and any other tensor unless it is empty. */
function isTruthy(value: tf.Tensor): tf.Tensor {
  if (value.rank > 0) return tf.scalar(value.size > 0);
  if (value.dtype === 'string') return tf.scalar(stringBytes(value)[0].length > 0);
  return value.dtype === 'bool' ? value : tf.scalar(value.dataSync().some((part) => part !== 0));
}

function branch(emit: Emit, index: Operand, args: Operand[], branches: Program[]): Operand[] {
  if (branches.length === 0) throw new Error('there are no branches');
  return emit.several(branches[0].outputs.length, 'Case', { index, args }, { branches });
}

const choosing = { choice: x, args: input.tensors(1) };

// The shapes are notes for TensorFlow's shape inference, and the rest is about devices and threads.
const HINTS = ['output_shapes', 'parallel_iterations', 'config', 'config_proto', 'executor_type'];

const functional = [
  rows('PartitionedCall StatefulPartitionedCall', {
    dlOpName: 'call',
    params: { args: input.tensors(0), callee: attribute.func('f') },
    ignored: HINTS,
    lower({ args, callee }, emit, blockOf) {
      const body = blockOf(callee);
      return emit.several(body.outputs.length, 'Call', { args }, { body });
    },
  }),
  rows('If StatelessIf', {
    params: { ...choosing, ifTrue: attribute.func('then_branch'), ifFalse: attribute.func('else_branch') },
    ignored: HINTS,
    lower({ choice, args, ifTrue, ifFalse }, emit, blockOf) {
      const attrs = { op: 'ToBool', known: {}, positions: { x: 0 } };
      return branch(
        emit,
        emit('TensorFlowOp', { xs: [choice] }, attrs),
        args,
        [ifFalse, ifTrue].map(blockOf),
      );
    },
  }),
  rows('Case StatelessCase', {
    params: { ...choosing, branches: attribute.funcs('branches') },
    ignored: HINTS,
    lower: ({ choice, args, branches }, emit, blockOf) => branch(emit, choice, args, branches.map(blockOf)),
  }),
  rows('While StatelessWhile', {
    params: { state: input.tensors(0), cond: attribute.func('cond'), body: attribute.func('body') },
    ignored: HINTS,
    lower: ({ state, cond, body }, emit, blockOf) =>
      emit.several(state.length, 'While', { state }, { condition: blockOf(cond), body: blockOf(body) }),
  }),
  rows('ToBool', { params: { x }, run: ({ x }) => isTruthy(x) }),
  // It fills a result of one branch that only the other has a use for. Its value is never read.
  rows('FakeParam', { params: {}, ignored: ['shape'], lower: (_, emit) => constant(emit, 0, 'bool') }),
];

export const control = [
  ...functional,
  rows('Switch', {
    params: { data: x, pred: input.tensor(1) },
    outputs: ['output_false', 'output_true'],
    lower: ({ data, pred }, emit) => emit.several(2, 'Switch', { data, pred }),
  }),
  rows('Merge', {
    params: { xs: input.tensors(0) },
    outputs: ['output', 'value_index'],
    lower: ({ xs }, emit) => emit.several(2, 'Merge', { xs }),
  }),
  rows('Enter', {
    params: { x, frameName: attribute.string('frame_name') },
    ignored: ['is_constant', 'parallel_iterations'],
    lower: (args) => args.x,
  }),
  passes('Exit'),
  passes('NextIteration'),
  passes('LoopCond'),
].flat();
