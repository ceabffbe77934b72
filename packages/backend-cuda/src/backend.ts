import { isMainThread } from 'node:worker_threads';
import type { DataId } from '@isotensor/core';
import { fail } from '@isotensor/core/backend';
import type { LaunchList, PlannedStep } from '@isotensor/core/internal';
import type { Schedules } from '@isotensor/kernels';
import {
  type Pool,
  type Traits,
  type Words,
  type Work,
  WorkgroupBackend,
  type WorkgroupSource,
  workgroupSchedules,
} from '@isotensor/kernels/gpu';
import { Context } from './device/context';
import { Downloads } from './device/downloads';
import { findDevice } from './device/find-device';
import { Graphs } from './device/graphs';
import { Launcher } from './device/launcher';
import { type DeviceBlock, devicePool } from './device/memory';
import { Modules } from './device/modules';
import { Uploads } from './device/uploads';
import { Waiting } from './device/waiting';
import { findLibraries } from './driver/libraries';
import { FastPaths } from './matmul/fast-paths';
import { chosen, defaultOptions, running } from './options';

export class CudaBackend extends WorkgroupBackend<DeviceBlock> {
  protected readonly name = 'cuda';
  /** An index is an int32, and a loop over a tensor may step past its end. */
  protected readonly maxSize = 2 ** 31 - 2 ** 24;
  readonly isSoftware: boolean;
  readonly deviceName: string;
  readonly traits: Traits;
  override readonly schedules: Partial<Schedules>;

  readonly pool: Pool<DeviceBlock>;
  private readonly context: Context;
  private readonly waiting: Waiting;
  private readonly uploads: Uploads;
  private readonly downloads: Downloads;
  private readonly modules: Modules;
  private readonly launcher: Launcher;
  private readonly fastPaths: FastPaths;
  /** Empty until the backend has started, during which memory may run out too. */
  private readonly caches: { trim(): void }[] = [];
  private readonly onExit = (): void => this.dispose();

  constructor(environment: Record<string, string | undefined>) {
    super();
    const defaults = defaultOptions(environment);
    const ordinal = chosen.device ?? defaults.device;
    this.isSoftware = Boolean(environment.ISOTENSOR_CUDA_DRIVER);
    const libraries = findLibraries(environment.ISOTENSOR_CUDA_DRIVER);
    const driver = libraries.openDriver();
    const device = findDevice(driver, ordinal);
    this.deviceName = device.name;
    this.traits = {
      warp: 32,
      hasFastSharedMemory: true,
      sharedBytes: 48 * 1024,
      occupancy: device.threads,
      maxBuffers: 64,
    };
    const context = (this.context = new Context(driver, device, {
      lose: (reason) => this.lose(reason),
      freeCaches: () => this.caches.forEach((cache) => cache.trim()),
    }));
    try {
      this.pool = devicePool(context, this.isSoftware);
      this.modules = new Modules(context);
      this.launcher = new Launcher(context);
    } catch (error) {
      context.dispose();
      throw error;
    }
    this.waiting = new Waiting(context);
    this.uploads = new Uploads(context);
    this.downloads = new Downloads(context, this.waiting);
    this.fastPaths = new FastPaths(this, context, libraries, defaults);
    this.schedules = { ...workgroupSchedules, ...this.fastPaths.schedules };
    this.caches.push({ trim: () => this.dropRecordings() }, this.pool, this.downloads.pool);
    running.device = ordinal;
    // The driver frees what a process leaves, but not what a thread does.
    if (!isMainThread) process.once('exit', this.onExit);
  }

  memory(): Record<string, number> {
    const { usedBytes, idleBytes } = this.pool;
    return {
      numBytesInGPU: usedBytes - this.recordedBytes,
      numBytesInGPUAllocated: usedBytes + idleBytes,
      numDispatches: this.launcher.launches + this.fastPaths.libraryCalls,
      numShaders: this.modules.compiled,
    };
  }

  async finish(): Promise<void> {
    this.checkAlive();
    await this.waiting.reached();
  }

  finishSync(): void {
    this.checkAlive();
    this.context.synchronize();
  }

  dispose(): void {
    if (this.context.isDisposed) return;
    process.off('exit', this.onExit);
    running.device = undefined;
    try {
      this.waiting.flush();
      this.fastPaths.dispose();
    } finally {
      this.context.dispose();
    }
  }

  protected acquire(size: number): DeviceBlock {
    return this.pool.take(size * 4);
  }

  protected release(block: DeviceBlock): void {
    this.pool.give(block);
  }

  protected upload({ address }: DeviceBlock, words: Words): void {
    this.context.checkOpen();
    this.uploads.copy(address, words);
  }

  protected downloadSync({ address }: DeviceBlock, words: Words): void {
    this.downloads.copySync(address, words);
  }

  protected download({ address }: DeviceBlock, words: Words): Promise<void> {
    return this.downloads.copy(address, words);
  }

  /** Calls a library that launches on these buffers, now or in every replay. False if it declines. */
  callLibrary(buffers: readonly DataId[], call: (memories: readonly DeviceBlock[]) => boolean): boolean {
    if (!this.script) return call(buffers.map((buffer) => this.memoryOf(buffer)));
    const work: Work<DeviceBlock> = (memories) =>
      void (call(memories) || fail('a library has declined a recorded call'));
    this.script.add(work, buffers);
    return true;
  }

  listOf(steps: readonly PlannedStep<Work<DeviceBlock>>[]): LaunchList<DeviceBlock> {
    const [{ purges }, { choice }] = [this.modules, this.fastPaths];
    return new Graphs(this.context, {
      isCurrent: () => purges === this.modules.purges && choice === this.fastPaths.choice,
      count: () => (this.launcher.launches += steps.length),
      enqueue: (all) => {
        for (const { work, bindings } of steps) {
          const blocks = bindings.map((binding) => all[binding]);
          if (typeof work === 'function') work(blocks);
          else this.dispatch(work.source, work.groups, blocks, work.args);
        }
      },
    });
  }

  protected dispatch(
    source: WorkgroupSource,
    groups: number,
    blocks: readonly DeviceBlock[],
    args: readonly number[],
  ): void {
    this.context.checkOpen();
    this.launcher.launch(this.modules.kernelOf(source), groups, source.threads, blocks, args);
  }
}
