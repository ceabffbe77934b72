import * as tf from '@isotensor/core';
import { declaredArithmetic, describeArithmetic } from './allowances/arithmetic';
import { DEFAULT_RUNS } from './case';
import type { Fault } from './case';
import { hasOwnMemory, takeReadBack } from './checks/device';
import { activate, DEFAULT_SEED, isExpected, runCase, selectCases } from './suite';
import type { ConformanceOptions } from './suite';

export interface CaseResult {
  readonly address: string;
  readonly op: string;
  /** `missing`: the backend lacks a kernel that the case needs. */
  readonly status: 'passed' | Fault['status'];
  readonly message?: string;
  /** The smallest failing call that was found. */
  readonly input?: string;
  /** Whether it failed and is listed in `expectedFailures`. */
  readonly expected?: boolean;
  /** Whether the op read its inputs back from a device, to work on the host. Strings are always there. */
  readonly host?: boolean;
  readonly milliseconds: number;
}

/** Plain data, which survives JSON. */
export interface Report {
  readonly backend: string;
  readonly seed: number;
  readonly runs: number;
  /** Where these are only a share of the cases. */
  readonly shard?: ConformanceOptions['shard'];
  /** What was allowed for, since the backend declares it in `arithmetic`. */
  readonly allowances?: readonly string[];
  /** The backend's `deviceName`. */
  readonly device?: string;
  /** Whether the device is a GPU that a CPU plays. */
  readonly software?: boolean;
  /** How many cases were left when `signal` stopped the run. */
  readonly notRun?: number;
  /** Whether every case ran and passed, but for the expected failures. */
  readonly ok: boolean;
  readonly counts: Readonly<Record<'passed' | 'wrong' | 'missing' | 'expected', number>>;
  readonly cases: readonly CaseResult[];
}

export interface RunOptions extends ConformanceOptions {
  /** Called after each case. */
  onProgress?: (result: CaseResult, done: number, total: number) => void;
  /** Ends the run after the case at hand. The report then has the cases so far, and is not `ok`. */
  signal?: AbortSignal;
}

/** How often a page gets a turn to draw. */
const PAUSE_EVERY_MS = 200;

/**
 * Makes a registered backend the active one and runs the suite on it, in Node or in a browser.
 * @example console.log((await runConformance('cpu', { only: 'neg/values/' })).ok); // true
 */
export async function runConformance(backend: string, options: RunOptions = {}): Promise<Report> {
  const selected = selectCases(options);
  await activate(backend);
  const allowances = describeArithmetic(declaredArithmetic());
  const cases: CaseResult[] = [];
  const counts = { passed: 0, wrong: 0, missing: 0, expected: 0 };
  takeReadBack();
  let lastPause = performance.now();
  for (const each of selected) {
    if (options.signal?.aborted) break;
    const { address, op } = each;
    const start = performance.now();
    const fault = await runCase(each, options);
    const milliseconds = Math.round(performance.now() - start);
    const onHost = takeReadBack() || (each.dtype === 'string' && hasOwnMemory());
    const result: CaseResult = {
      address,
      op,
      ...(fault ? { ...fault, expected: isExpected(address, options) } : { status: 'passed' }),
      ...(onHost && { host: true }),
      milliseconds,
    };
    counts[result.expected ? 'expected' : result.status]++;
    cases.push(result);
    options.onProgress?.(result, cases.length, selected.length);
    if (performance.now() - lastPause < PAUSE_EVERY_MS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    lastPause = performance.now();
  }
  const { seed = DEFAULT_SEED, runs = DEFAULT_RUNS, shard } = options;
  const { deviceName: device, isSoftware: software = false } = tf.backend();
  const notRun = selected.length - cases.length;
  const facts = { ...(shard && { shard }), ...(device && { device }), ...(notRun > 0 && { notRun }) };
  const ok = counts.wrong + counts.missing + notRun === 0;
  return { backend, seed, runs, ...facts, allowances, software, ok, counts, cases };
}
