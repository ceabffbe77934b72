// The stand-in runs what NVIDIA's compiler made, so it cannot share a misreading of PTX with our own emitter.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { configureCuda } from '@isotensor/backend-cuda';
import * as tf from '@isotensor/core';
import fc from 'fast-check';
import { canUseNvidia } from '../../scripts/gpus/nvidia.mjs';
import { canRun } from '../software-gpus';
import { compilePrograms } from './compiled';
import { instructionsIn, uncheckedInstructions } from './coverage';
import { Device } from './device';
import { expressions } from './expressions';

const range = (length, at = (index) => index) => Array.from({ length }, (_, index) => at(index));
const sum = (values) => values.reduce((a, b) => a + b, 0);
const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 5, numRuns });
const integers = (count, min, max) => sample(fc.noBias(fc.integer({ min, max })), count);

const arrays = {
  int: Int32Array,
  unsigned: Uint32Array,
  int64_t: BigInt64Array,
  uint64_t: BigUint64Array,
  float: Float32Array,
};
const powers = [0n, 1n, 5n, 24n, 31n, 32n, 63n].map((exponent) => 1n << exponent);
const integerEdges = powers.flatMap((power) => [power - 1n, power + 1n, power, -power]);
const floatEdges = [
  0,
  2 ** -149,
  2 ** -126,
  0.1,
  0.5,
  1,
  1.5,
  2.5,
  1 + 2 ** -11,
  2 ** 31,
  2 ** 32,
  3.4e38,
  Infinity,
];
/** In float64 these sums round to halfway between two floats, so rounding twice goes wrong. */
const nearTies = [1, -1].flatMap((sign) => [
  [sign * (1 + 2 ** -12), 1 + 2 ** -12, 2 ** -80],
  [sign * 2 ** -24 * (1 + 2 ** -23), 1 - 2 ** -23, 1 + 2 ** -23],
  [sign * 2 ** -75 * (1 + 2 ** -23), 2 ** -75 * (1 - 2 ** -23), 2 ** -127 + 2 ** -149],
]);

/** 1,024 triples: each pair of edge values, and then random ones. */
function triplesOf(edges, arbitrary, special = []) {
  const pairs = edges.flatMap((a, i) => edges.map((b, j) => [a, b, edges[(i + 3 * j) % edges.length]]));
  return [...special, ...pairs, ...sample(fc.tuple(arbitrary, arbitrary, arbitrary), 400)]
    .slice(0, 1024)
    .flat();
}

const floatInputs = triplesOf(
  [NaN, ...floatEdges.flatMap((x) => [x, -x])],
  fc.oneof(
    fc.float(),
    fc.noBias(fc.integer()).map((x) => x / 2 ** 28),
  ),
  nearTies,
);
const integerInputs = triplesOf(integerEdges, fc.bigInt(-(2n ** 63n), 2n ** 63n));

function arrayOf(type, values) {
  if (type === 'float') return Float32Array.from(values);
  const whole = values.map(BigInt);
  return arrays[type].from(type.includes('64') ? whole : whole.map((x) => Number(BigInt.asIntN(32, x))));
}

(canUseNvidia('nvcc') ? describe : describe.skip)("on PTX from NVIDIA's compiler, the stand-in", () => {
  let ptx, run;
  beforeAll(() => {
    const device = new Device({ memoryBytes: 2 ** 26, driverVersion: 99_000 });
    ptx = compilePrograms();
    const module = device.load(ptx);
    run = (...args) => device.run(module, ...args);
  });

  test.each(expressions.map((each, index) => ({ ...each, index })))(
    'computes $takes → $gives: $source',
    ({ takes, gives, expected, index }) => {
      const input = arrayOf(takes, takes === 'float' ? floatInputs : integerInputs);
      const output = new arrays[gives](1024);
      run(`expression${index}`, { grid: 8, block: 128 }, input, output);
      const values = [...input].map((x) => (takes === 'float' ? x : BigInt(x)));
      const sources = range(1024, (i) => values.slice(3 * i, 3 * i + 3));
      const wanted = arrayOf(
        gives,
        sources.map((each, i) => expected(...each) ?? output[i]),
      );
      const wrong = sources
        .map((each, i) => !Object.is(output[i], wanted[i]) && `${each}: ${output[i]}, not ${wanted[i]}`)
        .filter(Boolean);
      expect(wrong.slice(0, 3)).toEqual([]);
    },
  );

  test("runs NVIDIA's own mathematics", () => {
    const x = Float32Array.from([0.25, 0.5, 1, 2, 3]);
    const erf = [0.2763263902, 0.5204998778, 0.8427007929, 0.995322265, 0.9999779095];
    const y = new Float32Array(9 * x.length);
    run('library', { block: x.length }, x, y);
    const { exp, log, tanh, sin, cos, log2 } = Math;
    [...x]
      .flatMap((a, i) => [exp(a), log(a), tanh(a), erf[i], a ** -0.5, sin(a), cos(a), log2(a), 3 / a])
      .forEach((wanted, i) =>
        expect(Math.abs(y[i] - wanted)).toBeLessThanOrEqual(2 ** -22 * Math.abs(wanted)),
      );
  });

  test('numbers threads and blocks in three dimensions', () => {
    const out = new Uint32Array(12 * 30);
    run('indices', { grid: [3, 2, 2], block: [5, 3, 2] }, out);
    const digits = [2, 2, 3, 2, 3, 5].reduce(
      (numbers, size) => numbers.flatMap((number) => range(size, (digit) => 10 * number + digit)),
      [2],
    );
    expect([...out]).toEqual(digits);
  });

  test.each(
    ['reverse', 'cached'].flatMap((way) => ['float2', 'float4', 'int2', 'int4'].map((v) => `${way}_${v}`)),
  )('moves vectors: %s', (name) => {
    const [width, Values] = [Number(name.at(-1)), name.includes('int') ? Int32Array : Float32Array];
    const [input, output] = [Values.from(range(32 * width)), new Values(32 * width)];
    run(name, { block: 32 }, input, output);
    const vectors = range(32, (i) => range(width, (j) => (31 - i) * width + j));
    expect([...output]).toEqual(vectors.flatMap(([x, y, ...rest]) => [x + 2 * y, y, ...rest]));
  });

  test('passes parameters of each type to a loop over the grid', () => {
    const y = new Float32Array(101);
    const half = 0x3f00_0000;
    run(
      'scale',
      { grid: 2, block: 16 },
      Float32Array.from(range(100)),
      new Int32Array(100).fill(-3),
      y,
      half,
      100,
    );
    expect([...y]).toEqual([...range(100, (i) => i / 2 - 3), 0]);
  });

  test('extends and cuts narrow integers', () => {
    const [sums, low] = [new Int32Array(2), new Int16Array(2)];
    run('narrow', { block: 2 }, Int8Array.of(-2, 100), Uint16Array.of(1, 65_535), sums, low);
    expect([...sums, ...low]).toEqual([-1, 65_635, -1, 99]);
  });

  test("keeps each thread's local memory apart", () => {
    const values = integers(40 * 13, -99, 99);
    const sorted = Int32Array.from(values);
    run('sortEach', { block: 40 }, sorted, 13);
    expect([...sorted]).toEqual(
      range(40, (i) => values.slice(13 * i, 13 * i + 13).sort((a, b) => a - b)).flat(),
    );
  });

  test('counts in dynamic shared memory', () => {
    const values = integers(192, 0, 999);
    const [counts, sums] = [new Int32Array(7), new Float32Array(7)];
    run('histogram', { grid: 3, block: 64, shared: 28 }, Int32Array.from(values), counts, sums, 7);
    const bins = range(7, (bin) => values.filter((value) => value % 7 === bin));
    expect([...counts]).toEqual(bins.map((bin) => bin.length));
    expect([...sums]).toEqual(bins.map((bin) => sum(bin) / 4));
  });

  test('does every kind of atomic', () => {
    const values = integers(50, -9999, 9999);
    const totals = Int32Array.of(0, 0, 0, 0, -1, 0, 0, 2, 0, 0, 0);
    const [tickets, floats] = [new Int32Array(50), new Float32Array(2)];
    run('atomics', { block: 50 }, Int32Array.from(values), totals, tickets, floats);
    expect([...totals]).toEqual([
      ...[50, Math.min(...values), Math.max(...values), Math.max(...values.filter((x) => x < 0))],
      values.reduce((all, x) => all & (x | 0xf0), -1),
      values.reduce((all, x) => all | (x & 0xf0f), 0),
      values.reduce((all, x) => all ^ x),
      ...[5, 2 + 49 * 5, sum(values), sum(values)],
    ]);
    expect(sum([...tickets])).toBe(50);
    expect([...floats]).toEqual([0, 25]);
  });

  const productOf = (a, b, [m, n, k]) =>
    range(m * n, (at) => sum(range(k, (i) => a[Math.floor(at / n) * k + i] * b[i * n + (at % n)])));

  test('multiplies by tiles, between barriers', () => {
    const [a, b, c] = [integers(11 * 19, -9, 9), integers(19 * 13, 1, 5), new Float32Array(11 * 13)];
    run(
      'product',
      { grid: [2, 2], block: [8, 8] },
      Float32Array.from(a),
      Float32Array.from(b),
      c,
      11,
      13,
      19,
    );
    expect([...c]).toEqual(productOf(a, b, [11, 13, 19]));
  });

  test('multiplies on tensor cores, with ten bits of fraction', () => {
    const [a, b, c] = [integers(128, 4, 99), integers(64, -9, 9), Float32Array.from(range(128))];
    const nearlyA = Float32Array.from(a, (x) => x + 2 ** -12);
    run('tensorCore', { block: 32 }, nearlyA, Float32Array.from(b), c);
    expect([...c]).toEqual(productOf(a, b, [16, 8, 8]).map((x, i) => x + i));
  });

  test('scans across warps', () => {
    const values = integers(128, -50, 50);
    const sums = Int32Array.from(values);
    run('prefixSums', { block: 128 }, sums);
    expect([...sums]).toEqual(range(128, (i) => sum(values.slice(0, i + 1))));
  });

  test.each([
    [5, 32],
    [3, 8],
    [9, 8],
  ])('shuffles by %d in groups of %d', (by, width) => {
    const out = new Float32Array(4 * 64);
    run('shuffles', { block: 64 }, out, by, width);
    const wanted = range(64, (own) => {
      const first = own - (own % width);
      const ifInGroup = (other) => (other >= first && other < first + width ? other : own);
      // An exclusive or may read from an earlier group, but not from a later one.
      const opposite = (own ^ by) < first + width ? own ^ by : own;
      return [first + (by % width), ifInGroup(own - by), ifInGroup(own + by), opposite];
    });
    expect([...out]).toEqual(wanted.flat());
  });

  test('votes and reduces in whole and split warps', () => {
    const warps = [integers(32, -99, 99), integers(32, 1, 99), integers(32, -99, 0)];
    const out = new Int32Array(8 * 96);
    run('votes', { block: 96 }, Int32Array.from(warps.flat()), out);
    const wanted = warps.flatMap((values) => {
      const [positive, rest] = [values.filter((x) => x > 0), values.filter((x) => x <= 0)];
      const common = [
        ...[rest.length === 0, positive.length > 0, positive.length % 32 === 0].map(Number),
        ...[sum(values), Math.min(...values), Math.max(...values.map((x) => x >>> 0)) | 0],
        sum(values.map((x, lane) => (x > 0 ? 2 ** lane : 0))) | 0,
      ];
      const own = (x) => (x > 0 ? positive.reduce((a, b) => a | b) : rest.reduce((a, b) => a ^ b));
      return values.flatMap((x) => [...common, own(x)]);
    });
    expect([...out]).toEqual(wanted);
  });

  test("takes a warp's barrier as order within the warp", () => {
    const values = Int32Array.from(range(64));
    run('rotateInWarp', { block: 64 }, values, 5);
    expect([...values]).toEqual(range(64, (i) => (i & 32) + ((i + 5) % 32)));
  });

  // The test of the whole conformance suite on CUDA does the same for all that an sm_80 runs by default.
  (canRun('cuda') ? test : test.skip)(
    'is checked on what we emit for older devices and tensor cores',
    async () => {
      const ptxFolder = mkdtempSync(path.join(tmpdir(), 'isotensor-ptx-'));
      const { replace } = jest.requireActual(process.env.ISOTENSOR_CUDA_DRIVER);
      const factory = tf.findBackendFactory('cuda');
      configureCuda({ tf32: true });
      try {
        for (const computeCapability of [70, 80]) {
          replace({ computeCapability, ptxFolder });
          await tf.setBackend('cuda');
          const x = tf.ones([64, 64]);
          expect(tf.minimum(x, x).matMul(x).max().arraySync()).toBe(64);
          tf.removeBackend('cuda');
          tf.registerBackend('cuda', factory);
        }
        expect(instructionsIn(ptxFolder)).toEqual(expect.arrayContaining(['min.f32', 'cvt.rna.tf32.f32']));
        expect(uncheckedInstructions(ptxFolder, ptx)).toEqual([]);
      } finally {
        rmSync(ptxFolder, { recursive: true });
      }
    },
  );
});
