import { setTimeout as sleep } from 'node:timers/promises';
import type { Engine, Job } from './engines/engine';
import { difference, type HostTensor } from './host-tensor';
import type { Workload } from './workloads/builder';
import { Network } from './workloads/networks';
import { TrainedModel } from './workloads/trained';
import type { Training } from './workloads/training';

/** V8 optimises wasm and JavaScript on another thread, so warm-up comes in stages with a rest after each. */
const WARM_UP_STAGES = 3;
const WARM_UP_STAGE_MS = 100;
const ROUND_MS = 60;
const REST_MS = 5;
const MAX_RESTS = 400;

async function millisecondsPerRun(job: Job<unknown>, runs: number): Promise<number> {
  const start = performance.now();
  await job.repeat(runs);
  return (performance.now() - start) / runs;
}

/** Waits until no thread of this process spins or compiles, since the next engine needs the cores. */
async function untilIdle(): Promise<void> {
  for (let rest = 0; rest < MAX_RESTS; rest++) {
    const before = process.cpuUsage();
    await sleep(REST_MS);
    const { user, system } = process.cpuUsage(before);
    if ((user + system) / 1000 < REST_MS / 4) return;
  }
}

/** Times one workload after another on one engine. It lives in that engine's process. */
export class Stopwatch {
  private engine!: Engine;
  private job!: Job<HostTensor | undefined>;
  private runsPerRound = 1;

  constructor(
    private readonly engines: Record<string, { start(threads: number): Promise<Engine> }>,
    private readonly workloads: Record<string, Workload | Training | TrainedModel | Network>,
  ) {}

  /** Gives the number of threads that the engine really uses. */
  async start(name: string, threads: number): Promise<number> {
    this.engine = await this.engines[name].start(threads);
    return this.engine.threads;
  }

  /** Sets a workload up, warms it, and gives the result of a warm run. */
  async prepare(workload: string): Promise<HostTensor | undefined> {
    const work = this.workloads[workload];
    const { engine } = this;
    const job = await (typeof work === 'function'
      ? engine.prepare(work)
      : work instanceof TrainedModel
        ? engine.load?.(work)
        : work instanceof Network
          ? engine.fit?.(work)
          : engine.train?.(work));
    if (!job) throw new Error('this engine cannot run such work');
    this.job = job;
    const cold = await this.job.result();
    let fastest = Infinity;
    for (let stage = 0; stage < WARM_UP_STAGES; stage++) {
      const end = performance.now() + WARM_UP_STAGE_MS;
      do {
        const runs = Math.max(1, Math.floor(WARM_UP_STAGE_MS / 10 / fastest));
        fastest = Math.min(fastest, await millisecondsPerRun(this.job, runs));
      } while (performance.now() < end);
      await untilIdle();
    }
    this.runsPerRound = Math.ceil(ROUND_MS / fastest);
    const warm = await this.job.result();
    const fault = warm && cold && difference(warm, cold);
    if (fault) throw new Error(`a warm run does not repeat the first, or is not finite: ${fault}`);
    await untilIdle();
    return warm;
  }

  /** Gives the milliseconds per run of one batch. */
  async round(): Promise<number> {
    // The other engines have emptied the caches, and this one's threads have gone to sleep.
    await this.job.repeat(Math.floor(this.runsPerRound / 5));
    const milliseconds = await millisecondsPerRun(this.job, this.runsPerRound);
    await untilIdle();
    return milliseconds;
  }

  async peakBytes(): Promise<number | undefined> {
    return this.job.peakBytes?.();
  }

  async release(): Promise<void> {
    await this.job.dispose();
  }
}
