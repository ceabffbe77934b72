import '@isotensor/backend-cpu';
import '@isotensor/backend-cuda';
import '@isotensor/backend-webgl';
import '@isotensor/backend-webgpu';
import * as tf from '@isotensor/core';
import { canRun } from '../../../tools/test/software-gpus';
import { Builder } from '../src/passes/rewrite';
import { checkProgram } from './random-program';

/** What the passes make, by the ops that they build. */
const FUSIONS = {
  'a chain': (type) => type === 'FusedElementwise',
  'a chain into a reduction': (type, _, attrs) =>
    type === 'FusedReduction' && /^(Sum|Mean|Max|Min)$/.test(attrs.links.at(-1).op),
  'a norm': (type, _, attrs) => type === 'FusedReduction' && attrs.links.some(({ op }) => op === 'Rsqrt'),
  'a masked attention': (type, inputs) => type === 'FusedAttention' && inputs.xs.length > 0,
  'a residual': (_, inputs) => inputs.residual !== undefined,
  'a chain in an epilogue': (_, inputs, attrs) => !inputs.xs && attrs?.links !== undefined,
};

/** For each program, the fusions that it reaches. */
const reached = [];

test('random programs give the same compiled as eagerly, and reach every fusion', async () => {
  await tf.setBackend('cpu');
  const spy = jest.spyOn(Builder.prototype, 'several');
  for (let seed = 0; seed < 100; seed++) {
    checkProgram(seed);
    const built = spy.mock.calls;
    reached.push(Object.keys(FUSIONS).filter((name) => built.some((call) => FUSIONS[name](...call))));
    spy.mockClear();
  }
  spy.mockRestore();
  expect(new Set(reached.flat())).toEqual(new Set(Object.keys(FUSIONS)));
}, 120_000);

/** A few programs that reach every fusion between them. Those of odd seeds train, and cost more. */
function coveringSeeds() {
  const seeds = [];
  for (let left = Object.keys(FUSIONS); left.length > 0;) {
    const gains = reached.map(
      (names, seed) => left.filter((name) => names.includes(name)).length - (seed % 2) * 0.9,
    );
    const best = gains.indexOf(Math.max(...gains));
    expect(gains[best]).toBeGreaterThan(0);
    seeds.push(best);
    left = left.filter((name) => !reached[best].includes(name));
  }
  return seeds;
}

// Software GPUs take long over each new shader, so they get those, and only a few others.
describe.each([
  ['cuda', [200, 201, 202, 203, 204, 205, 206, 207]],
  ['webgpu', [211]],
  ['webgl', [221]],
])('on %s', (backend, others) => {
  afterAll(() => tf.removeBackend(backend));

  (canRun(backend) ? test : test.skip)(
    'so do programs that reach every fusion',
    async () => {
      expect(await tf.setBackend(backend)).toBe(true);
      for (const seed of [...coveringSeeds(), ...others]) checkProgram(seed);
    },
    120_000,
  );
});
