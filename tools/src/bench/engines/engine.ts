import type { HostTensor } from '../host-tensor';
import type { Workload } from '../workloads/builder';
import type { Network } from '../workloads/networks';
import type { TrainedModel } from '../workloads/trained';
import type { Training } from '../workloads/training';

/** A workload whose inputs and weights an engine holds. */
export interface Job<Result = HostTensor> {
  /** Runs once, and reads the result. Images come back as [batch, height, width, channels]. */
  result(): Promise<Result>;
  /** Runs many times, as cheaply as the engine allows. This is what is timed. */
  repeat(count: number): void | Promise<void>;
  /** The most that its tensors take at once during a run, inputs and weights included. */
  peakBytes?(): Promise<number>;
  dispose(): void | Promise<void>;
}

export interface Engine {
  /** The threads that it really uses, which may be fewer than were asked for. */
  threads: number;
  /** A probe of the machine's peaks has no result. */
  prepare(workload: Workload): Promise<Job<HostTensor | undefined>>;
  load?(model: TrainedModel): Promise<Job>;
  train?(training: Training): Job;
  fit?(network: Network): Job;
}
