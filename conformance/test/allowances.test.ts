// The CPU backend plays devices with lesser arithmetic, which declare it or do not.
import '@isotensor/backend-cpu';
import { runConformance } from '@isotensor/conformance';
import * as tf from '@isotensor/core';
import { COMPLEX_ROUNDINGS, ROUNDINGS } from '../src/allowances/roundings';
import { summaryOf } from '../src/report/support';
import { specs } from '../src/specs';
import { install, mapped } from './faults/tamper';

const flush = (x) => (Math.abs(x) < 2 ** -126 ? 0 * x : x);
const onFloats = (x, f) => (x?.dtype === 'float32' ? mapped(x, f) : x);

/** Moves each finite float away from zero by this many of its own units. */
function nudge(units) {
  const float = new Float32Array(1);
  const bits = new Int32Array(float.buffer);
  return (x) => {
    float[0] = x;
    if (x !== 0 && Math.abs(x) < 3e38) bits[0] += units;
    return float[0];
  };
}

const flushing = ({ run, x, a, b }) =>
  onFloats(run({ x: onFloats(x, flush), a: onFloats(a, flush), b: onFloats(b, flush) }), flush);
const offBy =
  (units) =>
  ({ run }) =>
    onFloats(run(), nudge(units));

async function conforms(op, kernel, broken, arithmetic) {
  const restore = install({ kernel, broken });
  tf.backend().arithmetic = arithmetic;
  try {
    const only = ['values', 'edges'].map((kind) => `${op}/${kind}/float32`);
    const { ok, cases } = await runConformance('cpu', { only, runs: 20 });
    expect(cases.filter(({ message }) => message?.startsWith('Threw'))).toEqual([]);
    return ok;
  } finally {
    delete tf.backend().arithmetic;
    restore();
  }
}

const FLUSHES = { flushesSubnormals: true };
const EVERYTHING = { ...FLUSHES, divisionUlps: 2.5, sqrtUlps: 2.5 };

test.each([
  ['mul', 'Multiply'],
  ['log', 'Log'],
  ['less', 'Less'],
  ['floor', 'Floor'],
  ['argMax', 'ArgMax'],
])('%s may flush subnormals only where that is declared', async (op, kernel) => {
  expect(await conforms(op, kernel, flushing, FLUSHES)).toBe(true);
  expect(await conforms(op, kernel, flushing, { divisionUlps: 2.5 })).toBe(false);
});

test.each([
  ['transpose', 'Transpose'],
  ['gather', 'GatherV2'],
  ['where', 'Select'],
])('%s only moves data, and may never flush', async (op, kernel) => {
  expect(await conforms(op, kernel, flushing, EVERYTHING)).toBe(false);
});

test('a device that flushes may not lose small normal numbers', async () => {
  const greedy = ({ run }) => onFloats(run(), (x) => (Math.abs(x) < 2 ** -124 ? 0 * x : x));
  expect(await conforms('mul', 'Multiply', greedy, EVERYTHING)).toBe(false);
});

test.each([
  ['div', 'RealDiv', 'divisionUlps', 'sqrtUlps'],
  ['sqrt', 'Sqrt', 'sqrtUlps', 'divisionUlps'],
])('%s may be off by what is declared for it, and no more', async (op, kernel, own, other) => {
  expect(await conforms(op, kernel, offBy(1), { [own]: 2.5 })).toBe(true);
  expect(await conforms(op, kernel, offBy(3), { [own]: 2.5 })).toBe(false);
  expect(await conforms(op, kernel, offBy(1), { [other]: 2.5 })).toBe(false);
});

test('floorDiv may land on the other side of a whole number, where division is inexact', async () => {
  const short = ({ a, b }) => tf.floor(onFloats(tf.div(a, b), nudge(-1)));
  expect(await conforms('floorDiv', 'FloorDiv', short, { divisionUlps: 2.5 })).toBe(true);
  expect(await conforms('floorDiv', 'FloorDiv', short, FLUSHES)).toBe(false);
});

test('an op that does not divide gets nothing for it', async () => {
  expect(await conforms('mul', 'Multiply', offBy(1), EVERYTHING)).toBe(false);
});

test('allowances are listed only for ops that exist', () => {
  const listed = [...ROUNDINGS.keys(), ...COMPLEX_ROUNDINGS.keys()];
  expect(listed.filter((name) => !specs.some(({ op }) => op === name))).toEqual([]);
});

test('a report states what was allowed, and nonsense is refused', async () => {
  const run = (arithmetic) => {
    tf.backend().arithmetic = arithmetic;
    return runConformance('cpu', { only: 'neg/values', runs: 1 }).finally(
      () => delete tf.backend().arithmetic,
    );
  };
  expect(summaryOf(await run({ ...FLUSHES, divisionUlps: 2.5, sqrtUlps: 0.5 }))).toMatch(
    /Allowed for: subnormals may count as zero in arithmetic; division within 2.5 ULP$/,
  );
  expect((await run(undefined)).allowances).toEqual([]);
  await expect(run({ sqrtUlps: Infinity })).rejects.toThrow('arithmetic.sqrtUlps');
});
