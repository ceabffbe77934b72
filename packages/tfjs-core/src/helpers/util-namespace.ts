import { util } from '@isotensor/core';
import { fingerprint64 } from '@isotensor/core/internal';
import { ENV } from '../runtime/environment';
import type { FlatVector } from '../types';
import { Long } from './long';

export * from './shapes';
export * from './values';

export const { randUniform, tanh } = util;

type Mutable = { length: number; [index: number]: unknown };

export function swap<T>(list: { [index: number]: T }, i: number, j: number): void {
  [list[i], list[j]] = [list[j], list[i]];
}

function shuffleAlike(...lists: Mutable[]): void {
  for (let last = lists[0].length - 1; last > 0; last--) {
    const chosen = Math.floor(Math.random() * (last + 1));
    for (const list of lists) swap(list, last, chosen);
  }
}

/** Puts a list in a random order, in place. */
export function shuffle(list: Mutable): void {
  shuffleAlike(list);
}

/** Puts two lists in the same random order, in place. */
export function shuffleCombo(a: Mutable, b: Mutable): void {
  assert(a.length === b.length, () => `shuffleCombo: the lengths differ: ${a.length} and ${b.length}`);
  shuffleAlike(a, b);
}

export function createShuffledIndices(count: number): Uint32Array {
  const indices = new Uint32Array(count).map((_, i) => i);
  shuffle(indices);
  return indices;
}

export function clamp(low: number, x: number, high: number): number {
  return Math.max(Math.min(x, high), low);
}

export function isInt(x: number): boolean {
  return x % 1 === 0;
}

export function nearestLargerEven(x: number): number {
  return x + Number(x % 2 !== 0);
}

/** The first divisor of `size` from `start` on, or else `size`. */
export function nearestDivisor(size: number, start: number): number {
  let divisor = start;
  while (divisor < size && size % divisor !== 0) divisor++;
  return Math.min(divisor, size);
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function distSquared(a: FlatVector, b: FlatVector): number {
  return sum(Array.from<unknown, number>(a, (value, i) => (Number(value) - Number(b[i])) ** 2));
}

export function rightPad(text: string, length: number): string {
  return text.padEnd(length);
}

export function assert(condition: unknown, message: string | (() => string)): void {
  if (!condition) throw new Error(typeof message === 'function' ? message() : message);
}

export function assertNonNull(values: unknown): void {
  assert(values != null, () => `A tensor needs values, but found ${String(values)}.`);
}

/** Resolves once `check` holds. It waits `delay(failures)` milliseconds between tries. */
export async function repeatedTry(
  check: () => boolean,
  delay: (failures: number) => number = () => 0,
  mostTries = Infinity,
  schedule: (retry: () => void, delay: number) => void = setTimeout,
): Promise<void> {
  for (let failures = 1; !check(); failures++) {
    const milliseconds = delay(failures);
    // Callers pass their test's `done` as the handler, to which any reason would mean a failure.
    if (failures >= (mostTries ?? Infinity)) return Promise.reject();
    await new Promise<void>((retry) => (schedule ?? setTimeout)(retry, milliseconds));
  }
}

/** Milliseconds since some fixed moment. */
export function now(): number {
  return ENV.platform.now();
}

export function fetch(path: string, init?: RequestInit): Promise<Response> {
  return ENV.platform.fetch(path, init);
}

export function hexToLong(hex: string): Long {
  return new Long(BigInt(`0x${hex}`));
}

/** FarmHash's Fingerprint64 of the first `length` bytes. */
export function fingerPrint64(bytes: Uint8Array, length: number = bytes.length): Long {
  return new Long(fingerprint64(bytes.subarray(0, length)));
}
