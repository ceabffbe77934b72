// What a process holds, and whether that stays as it is.
import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import * as tf from '@isotensor/core';

const MIB = 2 ** 20;

/** The counts that must come back exactly. */
export function tensorCounts(): Record<string, number> {
  const { numTensors, numDataBuffers, numBytes } = tf.memory();
  return { numTensors, numDataBuffers, numBytes };
}

/** Runs `body`, after which neither core nor the backend may hold any more than before. */
export async function leavingNothing<T>(body: () => Promise<T>): Promise<T> {
  const held = (): object => {
    const { numBytesCached, numBytesInGPU } = tf.memory();
    return { ...tensorCounts(), numBytesCached, numBytesInGPU, numDataIds: tf.backend().numDataIds() };
  };
  const before = held();
  const result = await body();
  assert.deepEqual(held(), before);
  return result;
}

/** Counts the live recordings of the active backend, from now on. */
export function countRecordings(): () => number {
  const [backend, live] = [tf.backend(), new Set<object>()];
  const rehearse = backend.rehearse?.bind(backend);
  if (!rehearse) return () => 0;
  backend.rehearse = (script) => {
    const recorder = rehearse(script);
    const prepare: typeof recorder.prepare = (plan) => {
      const recording = recorder.prepare(plan);
      const dispose = recording.dispose.bind(recording);
      live.add(recording);
      return Object.assign(recording, { dispose: () => (live.delete(recording), dispose()) });
    };
    return { ...recorder, prepare };
  };
  return () => live.size;
}

const hasProc = existsSync('/proc/self/maps');

/** SwiftShader never closes the file that it compiles into, and opens another each time that it is loaded. */
function openFiles(): number {
  const links = (hasProc ? readdirSync('/proc/self/fd') : []).map((number) => `/proc/self/fd/${number}`);
  return links.filter((link) => existsSync(link) && !readlinkSync(link).includes('swiftshader_jit')).length;
}

/** What can be run and not written, and comes from no file: our machine code, and a software GPU's. */
export function codeBytes(): number {
  const maps = hasProc ? readFileSync('/proc/self/maps', 'utf8') : '';
  const ranges = [...maps.matchAll(/^(\w+)-(\w+) r-xp \w+ 00:00 0 *$/gm)];
  return ranges.reduce((bytes, [, from, to]) => bytes + parseInt(to, 16) - parseInt(from, 16), 0);
}

/** Collects garbage, and leaves time for what is freed after that. */
async function collect(): Promise<void> {
  for (let round = 0; round < 2; round++) {
    await setTimeout(5);
    (globalThis.gc ?? assert.fail('Run Node with --expose-gc.'))();
  }
}

interface Gauge {
  /** How much it may grow in the second half of a run: caches are still filling, and heaps grow in steps. */
  readonly slack: number;
  /** And how much more for each kernel that a GPU's driver has compiled meanwhile. */
  readonly perKernel?: number;
}

const GAUGES = {
  'cached MiB': { slack: 4 },
  'wasm heap MiB': { slack: 8 },
  'device MiB': { slack: 16 },
  kernels: { slack: 150 },
  'code MiB': { slack: 1, perKernel: 0.05 },
  traces: { slack: 32 },
  recordings: { slack: 48 },
  'JavaScript MiB': { slack: 8, perKernel: 0.1 },
  'resident MiB': { slack: 48, perKernel: 1.5 },
  threads: { slack: 4 },
  files: { slack: 8 },
} satisfies Record<string, Gauge>;

export type Reading = Record<keyof typeof GAUGES, number>;

export async function readGauges(counts = () => ({ traces: 0, recordings: 0 })): Promise<Reading> {
  await collect();
  const { numBytesCached, heapBytes = 0, numBytesInGPUAllocated = 0, numShaders = 0 } = tf.memory();
  const { heapUsed, rss } = process.memoryUsage();
  return {
    'cached MiB': numBytesCached / MIB,
    'wasm heap MiB': heapBytes / MIB,
    'device MiB': numBytesInGPUAllocated / MIB,
    kernels: numShaders,
    'code MiB': codeBytes() / MIB,
    ...counts(),
    'JavaScript MiB': heapUsed / MIB,
    'resident MiB': rss / MIB,
    threads: hasProc ? readdirSync('/proc/self/task').length : 0,
    files: openFiles(),
  };
}

/** Compares the most in the first half of the readings with the least in their last fifth, and gives a table. */
export function checkFlat(readings: readonly Reading[]): string {
  const names = Object.keys(GAUGES) as (keyof Reading)[];
  const [early, late] = [
    readings.slice(0, Math.ceil(readings.length / 2)),
    readings.slice(-Math.ceil(readings.length / 5)),
  ];
  const growthOf = (name: keyof Reading): number =>
    Math.min(...late.map((reading) => reading[name])) - Math.max(...early.map((reading) => reading[name]));
  const table = names
    .filter((name) => readings.some((reading) => reading[name] > 0))
    .map((name) => {
      const figures = readings.map((reading) =>
        reading[name].toFixed(name.endsWith('MiB') ? 1 : 0).padStart(7),
      );
      return `  ${name.padEnd(15)}${figures.join('')}`;
    })
    .join('\n');
  const growing = names.filter((name) => {
    const { slack, perKernel = 0 }: Gauge = GAUGES[name];
    return growthOf(name) > slack + perKernel * growthOf('kernels');
  });
  assert(growing.length === 0, `these keep growing: ${growing.join(', ')}\n${table}`);
  return table;
}
