// Variables of both generations. TensorFlow 2 passes a handle about. In TensorFlow 1 the variable's node is read
// like any other, and the importer gives the ops that change it the handle behind that node.
import * as tf from '@isotensor/core';
import type { State } from '../../model-data';
import type { TensorFlowType } from '../attribute-values';
import { isWideType } from '../integer-types';
import { attribute, input } from '../params';
import { Handle } from '../resources/handle';
import { ModelVariable, variableAt } from '../resources/variable';
import { type OpRow, rows } from '../row';
import { done } from './fragments';

const handle = input.tensor(0);
const declared = { dtype: attribute.dtype('dtype'), type: attribute.type('dtype') };
const indices = input.tensor(1);

// The importer reads the first two. A variable has the shape of its value.
const DECLARATION = ['container', 'shared_name', 'shape', 'allowed_devices', 'debug_name'];

const stateOf = ({ dtype, type }: { dtype: tf.DataType; type: TensorFlowType }): State => ({
  create: (initial) => Handle.on(new ModelVariable(dtype, isWideType(type), initial)),
});

/** The rows of both generations for one way of changing a variable. Runs never overlap, so no lock is needed. */
function changing(
  first: string,
  second: string,
  change: (variable: ModelVariable, operands: tf.Tensor[], keepsShape: boolean) => void,
): OpRow[] {
  const common = { handle, operands: input.tensors(1) };
  return [
    ...rows(first, {
      params: { ...common, keepsShape: attribute.bool('validate_shape', true) },
      ignored: ['use_locking'],
      takesReference: true,
      givesReference: true,
      run({ handle, operands, keepsShape }) {
        change(variableAt(handle), operands, keepsShape);
        return variableAt(handle).value.clone();
      },
    }),
    ...rows(second, {
      params: { ...common, keepsShape: attribute.bool('validate_shape', false) },
      isEffect: true,
      run({ handle, operands, keepsShape }) {
        change(variableAt(handle), operands, keepsShape);
        return done();
      },
    }),
  ];
}

/** A scalar update goes to every row. */
function replaceRows(variable: ModelVariable, [at, updates]: tf.Tensor[]): void {
  const { value } = variable;
  const rest = value.shape.slice(1);
  const all = tf.reshape(tf.broadcastTo(updates, [...at.shape, ...rest]), [at.size, ...rest]);
  variable.assign(tf.tensorScatterUpdate(value, tf.reshape(at, [at.size, 1]), all));
}

const isInitialized = ({ handle }: { handle: tf.Tensor }): tf.Tensor =>
  tf.scalar(variableAt(handle).isInitialized);

export const variables = [
  rows('VarHandleOp', { params: declared, ignored: DECLARATION, state: stateOf }),
  rows('VariableV2 Variable', {
    params: { handle, ...declared },
    ignored: DECLARATION,
    state: stateOf,
    lower: ({ handle }, emit) => emit('ReadVariable', [handle]),
  }),
  rows('ReadVariableOp', { params: { handle }, lower: ({ handle }, emit) => emit('ReadVariable', [handle]) }),
  rows('VarIsInitializedOp', { params: { handle }, run: isInitialized }),
  rows('IsVariableInitialized', { params: { handle }, takesReference: true, run: isInitialized }),
  rows('VariableShape', {
    params: { handle },
    lower: ({ handle }, emit) => emit('Shape', [emit('ReadVariable', [handle])]),
  }),
  rows('ResourceGather', {
    params: { handle, indices, batchDims: attribute.int('batch_dims', 0) },
    run({ handle, indices, batchDims }) {
      const axis = batchDims < 0 ? batchDims + indices.rank : batchDims;
      return tf.gather(variableAt(handle).value, indices, axis, axis);
    },
  }),
  rows('ResourceGatherNd', {
    params: { handle, indices, policy: attribute.choice('bad_indices_policy', ['default', 'error', ''], '') },
    lower: ({ handle, indices }, emit) =>
      emit('GatherNd', { params: emit('ReadVariable', [handle]), indices }),
  }),
  // Reading never copies here.
  rows('DisableCopyOnRead', { params: { handle }, isEffect: true, run: done }),
  changing('Assign', 'AssignVariableOp', (variable, [value], keepsShape) =>
    variable.assign(value, keepsShape),
  ),
  changing('AssignAdd', 'AssignAddVariableOp', (variable, [step]) => variable.update(tf.add, step)),
  changing('AssignSub', 'AssignSubVariableOp', (variable, [step]) => variable.update(tf.sub, step)),
  changing('ScatterUpdate', 'ResourceScatterUpdate', replaceRows),
].flat();
