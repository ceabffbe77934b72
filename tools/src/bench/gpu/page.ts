// Times one library's GPU backend, in a page that holds no other library.
import { type Compile, eagerJob, type Tf } from '../engines/eager';
import type { Job } from '../engines/engine';
import type { HostTensor } from '../host-tensor';
import { workloads } from '../workloads/catalogue';
import { type Counts, startCounting, takeCounts } from './api-counts';

/** Long beside the one read that ends a round. */
const ROUND_MS = 200;
const MAX_RUNS = 4096;

/** A result with its bytes in base64, since Playwright sends arrays a number at a time. */
export type Packed = HostTensor<string>;

async function pack({ shape, data }: HostTensor): Promise<Packed> {
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.onload = resolve;
    reader.readAsDataURL(new Blob([data as Float32Array<ArrayBuffer>]));
  });
  return { shape, data: String(reader.result).split(',')[1] };
}

export class GpuStopwatch {
  private job!: Job;
  private runsPerRound = 1;
  private counts?: Counts;

  constructor(
    private readonly tf: Tf,
    private readonly backend: string,
    private readonly compile?: Compile,
  ) {
    startCounting();
  }

  /** Gives the milliseconds since the page began to load, and what was done in them. */
  async firstResult(workload: string): Promise<{ milliseconds: number; counts: Counts; result: Packed }> {
    const result = await this.coldResult(workload);
    return { milliseconds: performance.now(), counts: takeCounts(), result: await pack(result) };
  }

  async prepare(workload: string): Promise<Packed> {
    this.counts = undefined;
    this.runsPerRound = 1;
    return pack(await this.coldResult(workload));
  }

  /** Gives the milliseconds per run of one batch. The first round finds out how large a batch must be. */
  async round(): Promise<number> {
    for (;;) {
      const runs = this.runsPerRound;
      takeCounts();
      const start = performance.now();
      await this.job.repeat(runs);
      const elapsed = performance.now() - start;
      this.counts ??= takeCounts();
      if (elapsed >= ROUND_MS / 2 || runs === MAX_RUNS) return elapsed / runs;
      this.runsPerRound = Math.min(MAX_RUNS, Math.ceil((runs * ROUND_MS) / Math.max(elapsed, 1)));
    }
  }

  /** Gives the counts of one warm run, with the reading of its result. */
  async release(): Promise<Counts | undefined> {
    await this.job.dispose();
    return this.counts;
  }

  private async coldResult(workload: string): Promise<HostTensor> {
    if (!(await this.tf.setBackend(this.backend))) throw new Error(`'${this.backend}' did not start`);
    this.job = eagerJob(this.tf, workloads[workload], { onDevice: true, compile: this.compile });
    return this.job.result();
  }
}

interface Call {
  method: keyof GpuStopwatch;
  workload?: string;
}

/** What a page's entry exports. */
export function serve(tf: Tf, backend: string, compile?: Compile): (call: Call) => Promise<unknown> {
  const stopwatch = new GpuStopwatch(tf, backend, compile);
  return ({ method, workload = '' }) => stopwatch[method](workload);
}
