// Mixed work on ever-changing shapes, for a long time, with flat memory.
import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import { configureCpu } from '@isotensor/backend-cpu';
import { tiersHere } from '../cpu-tiers';
import { Dice } from '../dice';
import { checkFlat, countRecordings, readGauges, type Reading, tensorCounts } from '../gauges';
import { during, type Part } from '../setting';
import { Program } from '../work/program';

const SHORT_STEPS = { cpu: 150, gpu: 24 };

/**
 * Settings last ever longer. A change starts new workers, koffi keeps 40 KB of each for good, and thousands of those
 * would hide a leak of ours.
 */
const stepsOfCpuSetting = (step: number): number => 50 + Math.floor(step / 20);

export const soak: Part = async ({ backend, seed, isShort, minutes, ...setting }) => {
  const steps = setting.steps ?? (isShort ? SHORT_STEPS[backend === 'cpu' ? 'cpu' : 'gpu'] : undefined);
  const [tiers, recordings] = [tiersHere(), countRecordings()];
  const program = await Program.start(new Dice(seed, 'soak'));
  const [counts, began] = [tensorCounts(), performance.now()];
  const [readings, wanted] = [[] as Reading[], isShort ? 2 : 10];
  let [step, changes, nextChange] = [0, 0, 0];
  while (readings.length < wanted) {
    const dice = new Dice(seed, 'soak', step);
    if (backend === 'cpu' && step === nextChange) {
      configureCpu({ tier: tiers[changes++ % tiers.length], threads: dice.int(1, 3) });
      nextChange += stepsOfCpuSetting(step);
    }
    await during(`step ${++step}`, async () => {
      await program.step(dice, isShort && backend !== 'cpu');
      assert.deepEqual(tensorCounts(), counts);
    });
    await setImmediate();
    const progress = steps ? step / steps : (performance.now() - began) / (60_000 * minutes);
    while (readings.length < Math.min(Math.floor(progress * wanted), wanted))
      readings.push(await readGauges(() => ({ traces: program.traces, recordings: recordings() })));
  }
  program.dispose();
  const { traces } = await readGauges(() => ({ traces: program.traces, recordings: 0 }));
  assert.deepEqual({ traces, recordings: recordings() }, { traces: 0, recordings: 0 });
  return `${step} steps\n${await during(`step ${step}`, () => checkFlat(readings))}`;
};
