// Routines that no schedule has yet needed: any shuffle, and more values alive at once than there are registers.
import * as tf from '@isotensor/core';
import { elementwise, float, int, local, loop } from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import { addressOf, uninitialized } from '../src/memory/buffer';
import { template } from '../src/schedules/template';
import { target } from '../src/tier';
import { laneNumbers, shuffle, store } from '../src/vector/instructions';

export const picksFor = (lanes, step) => upTo(lanes).map((i) => (i * step + 1) % (2 * lanes));

const shuffled = template('shuffled', ({ step }, { output }, _, { lanes }) =>
  store(output, shuffle(laneNumbers(), laneNumbers().add(lanes), picksFor(lanes, step))),
);

export const CROWD = 40;

/** Each of many values is updated from its neighbours, in a loop. */
export function stir(values, mulAdd) {
  return values.map((value, i) => mulAdd(values[(i + 1) % CROWD], values[(i + 7) % CROWD], value));
}

const stirred = template('stirred', ({ type }, { output, rounds }) => {
  const start = (i) => (type === 'float32' ? float((i % 3) - 1) : int((i % 3) - 1));
  const locals = upTo(CROWD).map((i) => local(start(i)));
  loop(rounds, () => {
    const next = stir(
      locals.map((each) => each.get()),
      (a, b, c) => a.mulAdd(b, c),
    );
    locals.forEach((each, i) => each.set(next[i]));
  });
  locals.forEach((each, i) => store(output, each.get(), 4 * i));
});

function run(routine, variant, size, dtype, args = {}) {
  const output = uninitialized({ shape: [size], dtype });
  routine(variant, { output: addressOf(output), ...args }, 1, 1);
  return output.arraySync();
}

export const runShuffle = (step) => run(shuffled, { step }, target().lanes, 'int32');
export const runStir = (type, rounds) => run(stirred, { type }, CROWD, type, { rounds });

const multiples = elementwise('multiples', ([x]) =>
  upTo(CROWD).reduce((sum, i) => sum.add(x.mulAdd(i + 2, x)), x),
);

export const runMultiples = (number) =>
  multiples({ shape: [], dtype: 'float32' }, [tf.scalar(number)]).arraySync();
