// What the page and its workers say to each other. A worker does one job, on one backend.
import type { Picture } from '@isotensor/cli/internal';
import type { CaseResult, Report } from '@isotensor/conformance';
import type { Findings, Stage } from '../demo/detector';

export const BACKENDS = { cpu: 'CPU', webgpu: 'WebGPU', webgl: 'WebGL' };
export type BackendName = keyof typeof BACKENDS;

export interface Device {
  readonly name: string;
  /** Whether it is a GPU that the processor plays. */
  readonly isSoftware: boolean;
}

/** By the name of the worker's script. */
export interface Jobs {
  detect: { input: Picture; progress: Stage; result: Findings };
  conformance: {
    input: { only: string[]; runs: number };
    progress: { result: CaseResult; done: number; total: number };
    result: { report: Report; html: string };
  };
}
export type JobName = keyof Jobs;

/** `'stop'` asks a job to end early, with what it has. */
export type Request<Name extends JobName> = { backend: BackendName; input: Jobs[Name]['input'] } | 'stop';

export type Outcome<Name extends JobName> =
  { kind: 'result'; result: Jobs[Name]['result'] } | { kind: 'unavailable' | 'failed'; reason: string };

export type Reply<Name extends JobName> =
  | { kind: 'started'; device: Device }
  | { kind: 'progress'; progress: Jobs[Name]['progress'] }
  | Outcome<Name>;
