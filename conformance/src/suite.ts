import * as tf from '@isotensor/core';
import { DEFAULT_RUNS } from './case';
import type { Case, Fault } from './case';
import { contractCases } from './contracts';
import { seedFor } from './generate/random';
import { casesOf } from './spec-cases';
import { specs } from './specs';

export const DEFAULT_SEED = 1;

export interface ConformanceOptions {
  /** Keeps the cases whose address starts with this text, or with one of these. */
  only?: string | readonly string[];
  /** The same seed gives the same inputs. 1, unless given. */
  seed?: number;
  /** The inputs in each `values` case: 40, unless given. The other kinds of case keep in proportion. */
  runs?: number;
  /** Addresses, or their beginnings, of cases that may fail: for a backend under construction. */
  expectedFailures?: readonly string[];
  /** `[2, 3]` keeps the second of three shares of the ops. An op's cases stay together, as they share kernels. */
  shard?: readonly [index: number, count: number];
}

function shareOf(cases: Case[], [index, count]: readonly [number, number]): Case[] {
  if (!Number.isSafeInteger(index) || !Number.isSafeInteger(count) || index < 1 || index > count)
    throw new Error(`shard must be one of 1/N to N/N, but is ${index}/${count}.`);
  const ops = [...new Set(cases.map(({ op }) => op))];
  const kept = new Set(ops.filter((_, i) => i % count === index - 1));
  return cases.filter(({ op }) => kept.has(op));
}

export function selectCases({
  only = '',
  seed = DEFAULT_SEED,
  runs = DEFAULT_RUNS,
  shard = [1, 1],
}: ConformanceOptions): Case[] {
  if (!Number.isSafeInteger(seed)) throw new Error(`seed must be a whole number, but is ${seed}.`);
  if (!Number.isSafeInteger(runs) || runs < 1)
    throw new Error(`runs must be a whole number above 0, but is ${runs}.`);
  const prefixes = [only].flat();
  const mayMatch = ({ op }: { op: string }): boolean =>
    prefixes.some((prefix) => op.startsWith(prefix) || prefix.startsWith(op));
  const cases = [...specs.filter(mayMatch).flatMap(casesOf), ...contractCases];
  const selected = cases.filter(({ address }) => prefixes.some((prefix) => address.startsWith(prefix)));
  if (selected.length > 0) return shareOf(selected, shard);
  throw new Error(
    `No case's address starts with '${prefixes.join("' or '")}'. One looks like 'matMul/values/float32'.`,
  );
}

export function isExpected(address: string, { expectedFailures = [] }: ConformanceOptions): boolean {
  return expectedFailures.some((prefix) => address.startsWith(prefix));
}

export async function activate(backend: string): Promise<void> {
  if (!(await tf.setBackend(backend))) throw new Error(`The backend '${backend}' did not start.`);
}

export function runCase(each: Case, options: ConformanceOptions): Promise<Fault | undefined> {
  return each.run(seedFor(options.seed ?? DEFAULT_SEED, each.address), options.runs ?? DEFAULT_RUNS);
}
