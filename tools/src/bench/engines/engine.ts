import type { HostTensor } from '../host-tensor';
import type { Workload } from '../workloads/builder';
import type { Training } from '../workloads/training';

/** A workload whose inputs and weights an engine holds. */
export interface Job {
  /** Runs once, and reads the result. Images come back as [batch, height, width, channels]. */
  result(): Promise<HostTensor>;
  /** Runs many times, as cheaply as the engine allows. This is what is timed. */
  repeat(count: number): void | Promise<void>;
  dispose(): void | Promise<void>;
}

export interface Engine {
  /** The threads that it really uses, which may be fewer than were asked for. */
  threads: number;
  prepare(workload: Workload): Promise<Job>;
  train?(training: Training): Job;
}
