// Allocation until refusal, work in what little is left, and normal work again.
import assert from 'node:assert/strict';
import { configureCpu } from '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';
import { tiersHere } from '../cpu-tiers';
import { Dice } from '../dice';
import { tensorCounts } from '../gauges';
import { during, type Part } from '../setting';
import { CHECKED_BYTES, limitActiveDevice } from '../small-devices';
import { Program } from '../work/program';

const REFUSAL = /out of memory|has no room/;
/** A GPU backend leaves a much smaller tensor on the host. */
const LEAST_BYTES = 2 ** 14;

/** Takes ever smaller pieces, until none of `least` bytes is to be had. Each piece holds its own number. */
function hoard(pieces: tf.Tensor[], most: number, least: number): void {
  for (let bytes = most; bytes >= least;) {
    const values = new Float32Array(bytes / 4);
    try {
      for (;;) pieces.push(tf.tensor1d(values.fill(pieces.length, -1)));
    } catch (error) {
      assert.match((error as Error).message, REFUSAL);
      bytes /= 4;
    }
  }
}

export const refusal: Part = async ({ backend, seed, isShort }) => {
  const dice = new Dice(seed, 'refusal');
  const [isCpu, tiers] = [backend === 'cpu', tiersHere()];
  const program = await Program.start(dice);
  const [rounds, steps] = isShort ? [isCpu ? 8 : 2, isCpu ? 6 : 2] : [12, isCpu ? 60 : 8];
  const work = (): Promise<void> => program.step(dice, isShort);
  for (let step = 0; step < steps; step++) await work();

  limitActiveDevice();
  const pieces: tf.Tensor[] = [];
  hoard(pieces, 4 * CHECKED_BYTES, backend === 'webgl' ? CHECKED_BYTES : LEAST_BYTES);
  const held = pieces.reduce((bytes, { size }) => bytes + 4 * size, 0);
  assert.throws(() => tf.tidy(() => pieces[0].neg().add(pieces[1].abs())), REFUSAL);
  let refused = 0;
  // The small pieces go first, so that memory runs out at ever later points of a job, and at the highest addresses.
  for (let round = 0; round < rounds; round++) {
    if (isCpu) configureCpu({ tier: tiers[round % tiers.length], threads: 2 });
    const counts = tensorCounts();
    for (let step = 0; step < steps; step++) {
      await work().catch((error: Error) => {
        if (!REFUSAL.test(error.message)) throw error;
        refused++;
      });
      await during('after a refusal', () => assert.deepEqual(tensorCounts(), counts));
    }
    if (pieces.length > 2) tf.dispose(pieces.splice(-2));
  }

  for (let i = pieces.length - 1; i >= 0; i--) {
    const isChecked = i < pieces.length - 1 && (isCpu || i === 0);
    if (isChecked)
      assert.equal(
        tf.tidy(() => pieces[i].slice(pieces[i].size - 1).dataSync()[0]),
        i,
      );
    pieces[i].dispose();
  }
  for (let step = 0; step < 2 * steps; step++) await during('afterwards', work);
  program.dispose();
  return `refused at ${Math.round(held / 2 ** 20)} MiB, and then ${refused} of ${rounds * steps} jobs`;
};
