// Models that are written on the spot, as TensorFlow.js's converter would, and requests for them.
import * as tf from '@isotensor/core';
import { loadModel, type Model, type RunOptions } from '@isotensor/models';
import type { Dice } from '../dice';
import { type Expectation, Operand, sumOver, verify } from './case';
import { convolved } from './layers';

export interface Request extends Expectation {
  readonly inputs: Record<string, Operand>;
}

/** A model whose output is `y`. */
export interface Served {
  readonly model: Model;
  request(dice: Dice): Request;
}

export const node = (name: string, op: string, inputs = '', attr: object = {}): object => ({
  name,
  op,
  input: inputs.split(' ').filter(Boolean),
  attr,
});

const [FLOAT, INT] = [{ type: 'DT_FLOAT' }, { type: 'DT_INT32' }];
export const floatInput = (name: string): object => node(name, 'Placeholder', '', { dtype: FLOAT });
const intInput = (name: string): object => node(name, 'Placeholder', '', { dtype: INT });

export function load(
  nodes: object[],
  constants: Record<string, Operand>,
  functions: object[] = [],
): Promise<Model> {
  const weights = Object.entries(constants).map(([name, { shape, dtype }]) => ({ name, shape, dtype }));
  const json = {
    format: 'graph-model',
    modelTopology: {
      node: [...weights.map(({ name }) => node(name, 'Const')), ...nodes],
      library: { function: functions },
    },
    weightsManifest: [{ paths: ['weights.bin'], weights }],
  };
  const bytes = Buffer.concat(Object.values(constants).map(({ values }) => new Uint8Array(values.buffer)));
  return loadModel({ 'model.json': JSON.stringify(json), 'weights.bin': bytes });
}

/** Half of the requests have one of a few shapes, so that traces are used again, and replayed. */
const sideOf = (dice: Dice, most: number): number => (dice.chance(0.5) ? 8 : dice.int(1, most));

/** A 3×3 convolution with a residual, on images of any size. */
export async function loadConvnet(dice: Dice): Promise<Served> {
  const channels = dice.pick([32, 40]);
  const [filter, bias] = [
    Operand.floats(dice, [3, 3, channels, channels], 0.2),
    Operand.floats(dice, [channels]),
  ];
  const window = { strides: { list: { i: [1, 1, 1, 1] } }, padding: { s: btoa('SAME') } };
  const nodes = [
    floatInput('x'),
    node('product', 'Conv2D', 'x filter', window),
    node('biased', 'BiasAdd', 'product bias'),
    node('sum', 'AddV2', 'biased x'),
    node('y', 'Relu', 'sum'),
  ];
  return {
    model: await load(nodes, { filter, bias }),
    request(dice) {
      const x = Operand.floats(dice, [1, sideOf(dice, 16), sideOf(dice, 16), channels]);
      const expected = (...at: number[]): number =>
        Math.max(convolved(x, filter, at) + bias.at(at[3]) + x.at(...at), 0);
      return { name: 'the convnet', inputs: { x }, shape: x.shape, expected };
    },
  };
}

function loopFunction(name: string, nodeDef: object[], results: string[]): object {
  const named = (names: string[]): object[] => names.map((each) => ({ name: each }));
  const ret = Object.fromEntries(results.map((result, i) => [`out${i}`, result]));
  const inputArg = named(['turn', 'turns', 'one', 'weights', 'state']);
  return { signature: { name, inputArg, outputArg: named(Object.keys(ret)) }, nodeDef, ret };
}

/** It looks words up in a table, adds their embeddings to `x`, and takes that through a loop of `turns` turns. */
export async function loadRecurrent(dice: Dice): Promise<Served> {
  const [words, width] = [50, dice.int(8, 24)];
  const [embeddings, weights] = [
    Operand.floats(dice, [words, width]),
    Operand.floats(dice, [width, width], 0.3),
  ];
  const keys = new Operand(
    [words],
    new Int32Array(words).map((_, i) => i),
  );
  const rows = Operand.indices(dice, [words], words);
  const [zero, one] = [0, 1].map((value) => new Operand([], Int32Array.of(value)));
  const nodes = [
    ...[floatInput('x'), intInput('ids'), intInput('turns')],
    node('table', 'HashTableV2', '', { key_dtype: INT, value_dtype: INT }),
    node('fill', 'LookupTableImportV2', 'table keys rows'),
    node('found', 'LookupTableFindV2', 'table ids zero ^fill'),
    node('embedded', 'GatherV2', 'embeddings found zero'),
    node('start', 'AddV2', 'embedded x'),
    node('loop', 'While', 'zero turns one weights start', {
      cond: { func: { name: 'goesOn' } },
      body: { func: { name: 'advance' } },
    }),
    node('y', 'Identity', 'loop:4'),
  ];
  const advance = [
    node('next', 'AddV2', 'turn one'),
    node('mixed', 'MatMul', 'state weights'),
    node('bent', 'Tanh', 'mixed:product:0'),
  ];
  const functions = [
    loopFunction('goesOn', [node('less', 'Less', 'turn turns')], ['less:z:0']),
    loopFunction('advance', advance, ['next:z:0', 'turns', 'one', 'weights', 'bent:y:0']),
  ];
  return {
    model: await load(nodes, { embeddings, weights, keys, rows, zero, one }, functions),
    request(dice) {
      const ids = Operand.indices(dice, [sideOf(dice, 100)], words);
      const [x, turns] = [Operand.floats(dice, [ids.shape[0], width]), Operand.indices(dice, [], 6)];
      const expected = (i: number, j: number): number => {
        let state = Array.from(
          { length: width },
          (_, c) => embeddings.at(rows.at(ids.at(i)), c) + x.at(i, c),
        );
        for (let turn = 0; turn < turns.at(); turn++)
          state = state.map((_, c, last) => Math.tanh(sumOver(width, (d) => last[d] * weights.at(d, c))));
        return state[j];
      };
      return { name: 'the recurrent model', inputs: { x, ids, turns }, shape: x.shape, expected };
    },
  };
}

/** Runs a request and checks the answer. The inputs are disposed of as soon as the run has given its promise. */
export async function ask(model: Model, request: Request, dice: Dice, options?: RunOptions): Promise<void> {
  const feeds = tf.tidy(() =>
    Object.fromEntries(Object.entries(request.inputs).map(([name, input]) => [name, input.tensor()])),
  );
  const running = model.run(feeds, ['y'], options);
  tf.dispose(feeds);
  await verify((await running).y, request, dice);
}
