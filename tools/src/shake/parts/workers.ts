// Workers of the CPU backend that are terminated in the middle of an op.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { setTimeout } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { configureCpu } from '@isotensor/backend-cpu';
import * as tf from '@isotensor/core';
import { compile } from '@isotensor/graph';
import { tiersHere } from '../cpu-tiers';
import { Dice } from '../dice';
import { during, type Part } from '../setting';
import { Operand } from '../work/case';

const THREADS = 3;
const MAX_TRIES = 1000;

/** The most workers that an op in `body` has woken. Those are past their start, during which koffi is not to be disturbed. */
function wokenIn(body: () => void): number {
  const { notify } = Atomics;
  let most = 0;
  Atomics.notify = ((...args: [Int32Array, number, number]) =>
    (most = Math.max(most, notify(...args)))) as typeof notify;
  try {
    body();
  } finally {
    Atomics.notify = notify;
  }
  return most;
}

/**
 * Runs `body`, and terminates a worker during it. Nothing else runs on this thread meanwhile, so that is done
 * when the thread takes a chunk: the first one after a worker has taken one too.
 * @returns whether there was such a moment.
 */
function terminatingIn(body: () => void, victims: readonly Worker[]): boolean {
  const { sub } = Atomics;
  let [last, hasStruck] = [0, false];
  Atomics.sub = ((words: Int32Array, index: number, value: number) => {
    const ticket = sub(words, index, value);
    if (!hasStruck && ticket > 0 && ticket < last - 1) {
      hasStruck = true;
      for (const victim of victims) void victim.terminate();
    }
    return (last = ticket);
  }) as typeof sub;
  try {
    body();
  } finally {
    Atomics.sub = sub;
  }
  return hasStruck;
}

export const workers: Part = async ({ seed, isShort }) => {
  const dice = new Dice(seed, 'workers');
  const [a, b] = [
    [96, 2500],
    [2500, 128],
  ].map((shape) => Operand.floats(dice, shape).tensor());
  // The product is deep enough to add to its own output, so that a chunk which ran twice would show.
  const product = (a: tf.Tensor): tf.Tensor => a.matMul(b);
  const compiled = compile(product);
  const jobs = {
    product,
    compiled,
    elementwise: (a: tf.Tensor) => a.sin(),
    softmax: (a: tf.Tensor) => a.softmax(),
  };
  const started: Worker[] = [];
  const note = (worker: Worker): number => started.push(worker);
  process.on('worker', note);
  let deaths = 0;

  for (const tier of tiersHere()) {
    for (const [name, job] of Object.entries(jobs).slice(0, isShort ? 3 : undefined)) {
      const run = (): Float32Array => tf.tidy(() => job(a).dataSync() as Float32Array);
      configureCpu({ tier, threads: 1 });
      const expected = Buffer.from(run().buffer);
      const check = (): void => assert(expected.equals(Buffer.from(run().buffer)), 'the result has changed');
      configureCpu({ threads: THREADS });
      for (let round = 0; round < (isShort ? 1 : 10); round++, deaths++) {
        await during(`${name} on ${tier}`, async () => {
          for (let tries = 0; wokenIn(check) < THREADS - 1; tries++) {
            assert(tries < MAX_TRIES, 'the pool has not recovered');
            await setTimeout(50);
          }
          const victims = started.slice(-dice.int(1, THREADS - 1));
          const ended = Promise.all(victims.map((victim) => once(victim, 'exit')));
          while (!terminatingIn(check, victims));
          await ended;
        });
      }
    }
  }
  process.off('worker', note);
  tf.dispose([a, b]);
  compiled.dispose();
  return `${deaths} ops outlived their workers`;
};
