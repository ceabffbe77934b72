import { describeValue, fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor, toTensors } from '../../tensor/make';
import type { Scalar, Tensor1D, Tensor2D } from '../../tensor/tensor';
import { add, mul, sigmoid, tanh } from '../elementwise';
import { concat, split } from '../movement';
import { matMul } from './fused';

/** One step of a recurrent layer: from its input, cell state and output so far to the new state and output. */
export type LSTMCellFunc = (data: Tensor2D, c: Tensor2D, h: Tensor2D) => [Tensor2D, Tensor2D];

/**
 * One step of an LSTM, which gives the new `[c, h]`. `lstmKernel` has a row for each column of `data` and then
 * of `h`. Its columns are four blocks: the input gate, the new input, the forget gate and the output gate.
 * @example basicLSTMCell(1, zeros([2, 4]), zeros([4]), [[1]], [[1]], [[0]])[0].print(); // [[0.7311]]
 */
export const basicLSTMCell = publicOp(
  'basicLSTMCell',
  (
    forgetBias: TensorInput<Scalar>,
    lstmKernel: TensorInput<Tensor2D>,
    lstmBias: TensorInput<Tensor1D>,
    data: TensorInput<Tensor2D>,
    c: TensorInput<Tensor2D>,
    h: TensorInput<Tensor2D>,
  ): [Tensor2D, Tensor2D] => {
    const [state, b] = [toTensor(c, 'c'), toTensor(lstmKernel, 'lstmKernel')];
    const a = concat([toTensor(data, 'data'), toTensor(h, 'h')], 1);
    if (state.rank !== 2 || b.rank !== 2 || b.shape[1] !== 4 * state.shape[1]) {
      fail(`lstmKernel must have four columns for each of c, but they are [${b.shape}] and [${state.shape}]`);
    }
    const [input, candidate, forget, output] = split(
      matMul({ a, b, bias: toTensor(lstmBias, 'lstmBias') }),
      4,
      1,
    );
    const kept = mul(state, sigmoid(add(forget, toTensor(forgetBias, 'forgetBias'))));
    const next = add<Tensor2D>(kept, mul(sigmoid(input), tanh(candidate)));
    return [next, mul(tanh(next), sigmoid(output))];
  },
);

/**
 * One step of a stack of cells, each of which feeds the next. It gives their new states and their outputs.
 * @example
 * const cell: tf.LSTMCellFunc = (data, c, h) => basicLSTMCell(1, zeros([2, 4]), zeros([4]), data, c, h);
 * const [c, h] = multiRNNCell([cell, cell], [[1]], [[[1]], [[2]]], [[[0]], [[0]]]);
 * c[1].print(); // [[1.4621]]
 */
export const multiRNNCell = publicOp(
  'multiRNNCell',
  (
    lstmCells: readonly LSTMCellFunc[],
    data: TensorInput<Tensor2D>,
    c: readonly TensorInput<Tensor2D>[],
    h: readonly TensorInput<Tensor2D>[],
  ): [Tensor2D[], Tensor2D[]] => {
    let input = toTensor(data, 'data');
    const [states, outputs] = [toTensors(c, 'c'), toTensors(h, 'h')];
    if (!Array.isArray(lstmCells) || lstmCells.some((cell) => typeof cell !== 'function')) {
      fail(`lstmCells must be an array of functions, but found ${describeValue(lstmCells)}`);
    }
    if (states.length !== lstmCells.length || outputs.length !== lstmCells.length) {
      fail(
        `c and h must each have ${lstmCells.length} tensors, but have ${states.length} and ${outputs.length}`,
      );
    }
    lstmCells.forEach((cell: LSTMCellFunc, i) => {
      [states[i], outputs[i]] = cell(input, states[i], outputs[i]);
      input = outputs[i];
    });
    return [states, outputs];
  },
);
