import * as tf from '@isotensor/core';
import { DEFAULT_RUNS } from './case';
import type { Case, Fault } from './case';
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
}

export function selectCases({ only = '' }: ConformanceOptions): Case[] {
  const prefixes = [only].flat();
  const mayMatch = ({ op }: { op: string }): boolean =>
    prefixes.some((prefix) => op.startsWith(prefix) || prefix.startsWith(op));
  const cases = specs.filter(mayMatch).flatMap(casesOf);
  return cases.filter(({ address }) => prefixes.some((prefix) => address.startsWith(prefix)));
}

export async function activate(backend: string): Promise<void> {
  if (!(await tf.setBackend(backend))) throw new Error(`The backend '${backend}' did not start.`);
}

export function runCase(each: Case, options: ConformanceOptions): Promise<Fault | undefined> {
  return each.run(seedFor(options.seed ?? DEFAULT_SEED, each.address), options.runs ?? DEFAULT_RUNS);
}
