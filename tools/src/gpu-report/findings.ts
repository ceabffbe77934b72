import type { Outcome } from '../bench/race';
import type { TaskState } from './tasks';
import type { Trial } from './trials';

export interface Measurement {
  trial: Trial;
  /** By subject. */
  outcomes: Record<string, Outcome>;
}

/** What is known so far. */
export interface Findings {
  /** Lines about the machine and the run. */
  setting: string[];
  /** How each subject started. */
  starts: Record<string, TaskState>;
  conformance: Record<string, TaskState>;
  measurements: Measurement[];
  /** The names of the trials that have not been run. */
  untried: string[];
  isFinished: boolean;
}

export function secondsOf({ outcomes }: Measurement, subject: string): number | undefined {
  const outcome: Outcome | undefined = outcomes[subject];
  return outcome?.status === 'timed' ? outcome.milliseconds / 1000 : undefined;
}
