// Backends are switched and removed while tensors, variables, models, compiled functions and reads live.
import assert from 'node:assert/strict';
import * as tf from '@isotensor/core';
import { Dice } from '../dice';
import { checkFlat, readGauges, type Reading } from '../gauges';
import { during, type Part } from '../setting';
import { attempt, Operand, verify } from '../work/case';
import { drawCase, Program } from '../work/program';

/** Removes a backend, and registers it again. */
function restart(name: string): void {
  const factory = tf.findBackendFactory(name) ?? assert.fail(`'${name}' is not registered`);
  tf.removeBackend(name);
  tf.registerBackend(name, factory);
}

const RESTARTS = 30;

/** A backend that is removed must give back all that it took. */
async function restartOften(name: string, dice: Dice): Promise<string> {
  const readings: Reading[] = [];
  for (let round = 1; round <= RESTARTS; round++) {
    restart(name);
    assert(await tf.setBackend(name));
    await attempt(drawCase(dice, 'elementwise'), dice);
    if (round % 3 === 0) readings.push(await readGauges());
  }
  return checkFlat(readings);
}

export const switching: Part = async ({ backend, backends, seed, isShort }) => {
  const dice = new Dice(seed, 'switching');
  const program = await Program.start(dice);
  const others = isShort || backend === 'cpu' ? ['cpu'] : ['cpu', ...backends];
  const rounds = isShort ? 2 : 20;
  const kept: { x: Operand; negated: tf.Tensor }[] = [];
  const read = ({ x, negated }: (typeof kept)[number]): Promise<void> =>
    verify(negated.clone(), { name: 'a kept tensor', shape: x.shape, expected: (i) => -x.at(i) }, dice);

  for (let round = 0; round < rounds; round++) {
    await during(`round ${round + 1}`, async () => {
      const name = round % 2 === 0 ? backend : dice.pick(others);
      assert(await tf.setBackend(name), `'${name}' did not start again`);
      for (let step = 0; step < (isShort ? 2 : 5); step++) await program.step(dice, true);
      // An op brings a tensor to the active backend. The others stay where they are.
      for (const { negated } of kept) if (dice.chance(0.5)) negated.neg().dispose();
      for (const size of [dice.size(1000), 1024 + dice.size(100_000)]) {
        const x = Operand.floats(dice, [size]);
        kept.push({ x, negated: tf.tidy(() => x.tensor().neg()) });
      }
      // One read is of a tensor that nothing holds any more.
      const reads = kept.map(read);
      const last = kept[kept.length - 1].negated.abs();
      const orphan = last.data();
      last.dispose();
      if (round === 0 || dice.chance(0.5)) restart(name);
      await Promise.all([...reads, orphan.then((values) => assert(values.every((value) => value > 0)))]);
    });
  }
  assert(await tf.setBackend(backend));
  await program.step(dice, true);
  await Promise.all(kept.map(read));
  tf.dispose(kept.map(({ negated }) => negated));
  program.dispose();
  return `${rounds} switches${isShort ? '' : `, and ${RESTARTS} restarts\n${await restartOften(backend, dice)}`}`;
};
