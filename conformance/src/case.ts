import * as fc from 'fast-check';
import { Failure, isMissingKernel, messageOf } from './checks/failure';
import { ChoicesArbitrary } from './generate/choices';
import type { Choices } from './generate/choices';
import type { DType } from './reference/nd-array';

export const DEFAULT_RUNS = 40;
/** An input that shows nothing is replaced by another, about this many times in a case. */
const MAX_SKIPS = 40;

export interface Fault {
  /** `missing`: the backend lacks a kernel that the case needs. `wrong`: anything else. */
  readonly status: 'missing' | 'wrong';
  readonly message: string;
  /** The smallest failing call that was found. */
  readonly input?: string;
}

export interface Case {
  /** The op's public name, and then what is tested: `matMul/values/float32`. */
  readonly address: string;
  readonly op: string;
  readonly kind: string;
  readonly dtype?: DType;
  /** Runs on the active backend. */
  run(seed: number, runs: number): Promise<Fault | undefined>;
}

/** Needs no quotes in a shell. */
export function addressOf(...parts: (string | undefined)[]): string {
  return parts
    .filter((part) => part !== undefined)
    .join('/')
    .replaceAll(/[^\w./-]+/g, '-');
}

/** One input, ready to be tried. */
export interface Attempt {
  describe?(): string;
  /** Throws if the backend fails. Resolves to false if this input could show nothing. */
  check(): Promise<unknown>;
}

function faultOf(error: unknown, attempt?: Attempt): Fault {
  if (isMissingKernel(error)) return { status: 'missing', message: messageOf(error) };
  const message = error instanceof Failure ? error.message : `Threw: ${messageOf(error)}`;
  return { status: 'wrong', message, input: attempt?.describe?.() };
}

export async function tryEach(attempts: readonly Attempt[]): Promise<Fault | undefined> {
  for (const attempt of attempts) {
    try {
      await attempt.check();
    } catch (error) {
      return faultOf(error, attempt);
    }
  }
  return undefined;
}

/** Tries drawn inputs, and shrinks the first that fails. A missing kernel does not hide a wrong one. */
export async function search(
  seed: number,
  count: number,
  prepare: (choices: Choices) => Attempt,
): Promise<Fault | undefined> {
  let wrong: Fault | undefined;
  let missing: Fault | undefined;
  let threw: boolean | undefined;
  const holds = async (choices: Choices): Promise<boolean> => {
    let attempt: Attempt | undefined;
    try {
      attempt = prepare(choices);
      if ((await attempt.check()) !== false) return true;
    } catch (error) {
      if (isMissingKernel(error)) {
        missing ??= faultOf(error);
        return true;
      }
      // Shrinking must not wander from a wrong value to a crash, or back.
      threw ??= !(error instanceof Failure);
      if (threw === error instanceof Failure) return true;
      wrong = faultOf(error, attempt);
      return false;
    }
    throw new fc.PreconditionFailure();
  };
  const parameters = { seed, numRuns: count, maxSkipsPerRun: Math.max(4, Math.ceil(MAX_SKIPS / count)) };
  const { failed } = await fc.check(fc.asyncProperty(new ChoicesArbitrary(), holds), parameters);
  const unjudged: Fault = {
    status: 'wrong',
    message: 'Too few inputs could be judged: the spec is at fault.',
  };
  return wrong ?? missing ?? (failed ? unjudged : undefined);
}
