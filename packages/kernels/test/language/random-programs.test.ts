// For a longer search: PROGRAMS=20000 PROGRAMS_FROM=1000000 npx jest random-programs
import { configureCpu } from '@isotensor/backend-cpu';
import { tiersHere } from '../../../backend-cpu/test/tiers';
import { firstDifference, valuesOn } from './devices';
import { randomProgram } from './random-program';

const BATCH = 250;
const count = Number(process.env.PROGRAMS ?? (process.env.FULL_SIZE ? 1000 : 150));
const from = Number(process.env.PROGRAMS_FROM ?? 0);
const batches = Array.from({ length: Math.ceil(count / BATCH) }, (_, i) => from + i * BATCH);

const runs = tiersHere().flatMap((tier) => batches.map((first) => [tier, first]));

test.each(runs)('random programs give the same on %s as in JavaScript, from seed %d', (tier, first) => {
  configureCpu({ tier });
  for (let seed = first; seed < Math.min(first + BATCH, from + count); seed++) {
    const run = randomProgram(seed);
    const difference = firstDifference(valuesOn('cpu', run), valuesOn('js', run));
    expect({ seed, difference }).toEqual({ seed });
  }
});
