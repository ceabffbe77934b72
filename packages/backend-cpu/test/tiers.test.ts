import { configureCpu } from '@isotensor/backend-cpu';
import { target } from '../src/tier';
import { CROWD, picksFor, runMultiples, runShuffle, runStir, stir } from './crowded';
import { tiersHere } from './tiers';

describe.each(tiersHere())('on %s', (tier) => {
  beforeAll(() => void configureCpu({ tier }));

  test.each([0, 1, 3, 6, 11])('a shuffle takes any lanes of two vectors, %d apart', (step) => {
    expect(runShuffle(step)).toEqual(picksFor(target().lanes, step));
  });

  test.each(['float32', 'int32'])('more %s locals than registers keep their values', (type) => {
    let values = Array.from({ length: CROWD }, (_, i) => (i % 3) - 1);
    for (let round = 0; round < 3; round++) values = stir(values, (a, b, c) => a * b + c);
    expect(runStir(type, 3)).toEqual(values);
  });

  test('more constants than registers are right', () => {
    expect(runMultiples(2)).toBe(2 * (1 + (CROWD * (CROWD + 5)) / 2));
  });
});

test('an unknown tier is refused, and the last one stays', () => {
  configureCpu({ tier: 'wasm' });
  expect(() => configureCpu({ tier: 'neon' })).toThrow(
    /tier is 'neon', but must be one of wasm, avx2, avx512/,
  );
  expect(configureCpu().tier).toBe('wasm');
});
