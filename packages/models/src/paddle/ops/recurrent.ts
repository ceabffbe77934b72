import * as tf from '@isotensor/core';
import { attr, type Tensor } from '@isotensor/core';
import { rows } from '../row';
import { checkedShape, flag } from './fragments';

/** From what the input and the hidden state each add to the gates, to the next state. The hidden one is first. */
type Cell = (fromInput: Tensor, fromHidden: Tensor, state: Tensor[]) => Tensor[];

const CELLS = {
  RNN_TANH: (fromInput, fromHidden) => [tf.tanh(tf.add(fromInput, fromHidden))],
  RNN_RELU: (fromInput, fromHidden) => [tf.relu(tf.add(fromInput, fromHidden))],
  LSTM(fromInput, fromHidden, [, memory]) {
    const [input, forget, candidate, output] = tf.split(tf.add(fromInput, fromHidden), 4, 1);
    const next = tf.add(tf.mul(tf.sigmoid(forget), memory), tf.mul(tf.sigmoid(input), tf.tanh(candidate)));
    return [tf.mul(tf.sigmoid(output), tf.tanh(next)), next];
  },
  GRU(fromInput, fromHidden, [hidden]) {
    const [x, h] = [fromInput, fromHidden].map((gates) => tf.split(gates, 3, 1));
    const [reset, update] = [0, 1].map((gate) => tf.sigmoid(tf.add(x[gate], h[gate])));
    const candidate = tf.tanh(tf.add(x[2], tf.mul(reset, h[2])));
    return [tf.add(candidate, tf.mul(update, tf.sub(hidden, candidate)))];
  },
} satisfies Record<string, Cell>;

interface Pass {
  readonly cell: Cell;
  /** For the input and for the hidden state. */
  readonly weights: Tensor[];
  readonly biases: Tensor[];
  readonly initial: Tensor[];
  readonly backwards: boolean;
  /** Beyond its length, a sequence keeps its state and gives zeros. */
  readonly lengths: Tensor | undefined;
}

/** One layer in one direction over `[time, batch, features]`: its outputs, and its last state. */
function sweep(sequence: Tensor, { cell, weights, biases, initial, backwards, lengths }: Pass): Tensor[] {
  const project = (x: Tensor, side: number): Tensor =>
    tf.add(tf.matMul(x, weights[side], false, true), biases[side]);
  const steps = tf.unstack(project(sequence, 0));
  const outputs: Tensor[] = [];
  let state = initial;
  for (const time of backwards ? [...steps.keys()].reverse() : steps.keys()) {
    [outputs[time], ...state] = tf.tidy(() => {
      const next = cell(steps[time], project(state[0], 1), state);
      if (!lengths) return [next[0], ...next];
      const isWithin = tf.reshape(tf.greater(lengths, time), [-1, 1]);
      return [tf.where(isWithin, next[0], 0), ...next.map((x, i) => tf.where(isWithin, x, state[i]))];
    });
  }
  return [tf.stack(outputs), ...state];
}

export const recurrentRows = rows('rnn', {
  inputs: { Input: 'one', PreState: 'list', WeightList: 'list', SequenceLength: 'optional' },
  outputs: ['Out', 'State'],
  attrs: {
    mode: attr.oneOf(Object.keys(CELLS) as (keyof typeof CELLS)[]),
    num_layers: attr.int().atLeast(1).default(1),
    is_bidirec: flag(false),
  },
  // The weights tell the sizes, and nothing is dropped outside of training.
  ignored: ['input_size', 'hidden_size', 'dropout_prob', 'seed'],
  run({ Input, PreState, WeightList, SequenceLength: lengths, mode, num_layers, is_bidirec }) {
    checkedShape('Input', Input, 3);
    const directions = is_bidirec ? [false, true] : [false];
    const [passes, parts] = [num_layers * directions.length, mode === 'LSTM' ? 2 : 1];
    if (
      WeightList.length !== 4 * passes ||
      PreState.length !== parts ||
      PreState.some((x) => x.shape[0] !== passes)
    ) {
      throw new Error(
        `${mode} needs ${4 * passes} weights, and ${parts} states of ${passes} layers and directions`,
      );
    }
    const initials = PreState.map((state) => tf.unstack(state));
    const finals: Tensor[][] = [];
    let sequence = Input;
    while (finals.length < passes) {
      const outputs = directions.map((backwards) => {
        const pass = finals.length;
        // All the weights come first, then all the biases.
        const [weights, biases] = [pass, passes + pass].map((at) => WeightList.slice(2 * at, 2 * at + 2));
        const initial = initials.map((states) => states[pass]);
        const [output, ...final] = sweep(sequence, {
          cell: CELLS[mode],
          weights,
          biases,
          initial,
          backwards,
          lengths,
        });
        finals.push(final);
        return output;
      });
      sequence = tf.concat(outputs, 2);
    }
    return [sequence, ...PreState.map((_, part) => tf.stack(finals.map((final) => final[part])))];
  },
});
