import type { Arithmetic } from '@isotensor/core';
import { fail } from '@isotensor/core/backend';
import type { LaunchList, PlannedStep } from '@isotensor/core/internal';
import {
  type Launch,
  Pool,
  type Traits,
  type Words,
  type Work,
  WorkgroupBackend,
  type WorkgroupSource,
} from '@isotensor/kernels/gpu';
import { Batch, type Block } from './batch';
import type { Connection } from './device/commands';
import { recordedList } from './recorded-list';
import { Shaders } from './shaders';

const MAX_IDLE_BYTES = 1 << 29;
/** Blocks up to this size are often written by the host: scalars, shapes, indices. */
const SMALL_BYTES = 1 << 12;

export class WebGpuBackend extends WorkgroupBackend<Block> {
  readonly traits: Traits;
  readonly deviceName?: string;
  readonly isSoftware: boolean;
  /** As the WGSL specification has it. A square root is the reciprocal of an inverse one of 2 ULP. */
  readonly arithmetic: Arithmetic = { flushesSubnormals: true, divisionUlps: 2.5, sqrtUlps: 4.5 };
  protected readonly name = 'webgpu';
  protected readonly maxSize: number;
  protected readonly batch: Batch;
  readonly pool: Pool<Block>;
  protected blockCount = 0;

  private readonly shaders: Shaders;
  /** Small blocks that the open batch uses. Were one taken for an upload, the batch would have to end early. */
  private readonly resting: Block[] = [];
  private dispatchCount = 0;

  constructor(protected readonly connection: Connection) {
    super();
    const { name, isSoftware, maxBytes, maxBuffers } = connection.info;
    this.deviceName = name;
    this.isSoftware = isSoftware;
    this.maxSize = maxBytes / 4;
    // WGSL does not say which threads make up a subgroup, so there are no shuffles.
    this.traits = {
      warp: 0,
      hasFastSharedMemory: !isSoftware,
      sharedBytes: 16 * 1024,
      occupancy: isSoftware ? 512 : 32768,
      maxBuffers,
    };
    this.pool = new Pool({
      maxBytes,
      maxIdleBytes: MAX_IDLE_BYTES,
      create: (bytes) => this.createBlock(bytes),
      destroy: (block) => {
        this.settle(block);
        connection.destroy(block.id);
      },
    });
    this.batch = new Batch(connection, () => {
      for (const block of this.resting.splice(0)) this.pool.give(block);
    });
    this.shaders = new Shaders(connection, this.batch);
  }

  override get isLost(): boolean {
    return this.connection.failure !== undefined;
  }

  memory(): Record<string, number> {
    const { usedBytes, idleBytes } = this.pool;
    return {
      numBytesInGPU: this.resting.reduce((used, { bytes }) => used - bytes, usedBytes - this.recordedBytes),
      numBytesInGPUAllocated: usedBytes + idleBytes,
      numDispatches: this.dispatchCount,
      numShaders: this.shaders.count,
    };
  }

  async finish(): Promise<void> {
    this.batch.flush();
    await this.connection.finish();
    this.checkAlive();
  }

  finishSync(): void {
    this.batch.flush();
    this.connection.finishSync();
    this.checkAlive();
  }

  dispose(): void {
    this.connection.close();
  }

  protected override checkAlive(): void {
    const { failure } = this.connection;
    if (failure !== undefined) this.lose(failure);
    super.checkAlive();
  }

  protected acquire(size: number): Block {
    return this.pool.take(4 * size);
  }

  protected release(block: Block): void {
    if (block.release) block.release();
    else if (block.bytes <= SMALL_BYTES && block.batch === this.batch.number) this.resting.push(block);
    else this.pool.give(block);
  }

  protected upload(block: Block, words: Words): void {
    this.settle(block);
    this.connection.write(block.id, words);
  }

  protected download(block: Block, words: Words): Promise<void> {
    this.batch.flush();
    return this.connection.read(block.id, words);
  }

  protected downloadSync(block: Block, words: Words): void {
    this.batch.flush();
    this.connection.readSync(block.id, words);
  }

  protected dispatch(
    source: WorkgroupSource,
    groups: number,
    blocks: readonly Block[],
    args: readonly number[],
  ): void {
    const shader = this.shaders.idOf(source);
    const { maxGroups } = this.connection.info;
    for (let first = 0; first < groups; first += maxGroups) {
      this.batch.add(shader, first, Math.min(groups - first, maxGroups), blocks, source.arguments, args);
      this.dispatchCount++;
    }
  }

  listOf(steps: readonly PlannedStep<Work<Block>>[]): LaunchList<Block> {
    // No schedule of WebGPU's calls a library.
    return recordedList(steps as readonly PlannedStep<Launch>[], {
      connection: this.connection,
      shaders: this.shaders,
      batch: this.batch,
      count: (dispatches) => void (this.dispatchCount += dispatches),
      dispatch: ({ source, groups, args }, blocks) => this.dispatch(source, groups, blocks, args),
    });
  }

  /** A command that is sent now comes before the open batch, which must therefore not use the block. */
  private settle(block: Block): void {
    if (block.batch === this.batch.number) this.batch.flush();
  }

  private createBlock(bytes: number): Block {
    const id = ++this.blockCount;
    if (!this.connection.create(id, bytes)) {
      this.dropRecordings();
      this.pool.trim();
      this.finishSync();
      if (!this.connection.create(id, bytes)) {
        fail(
          `the device of 'webgpu' is out of memory: it has no ${bytes} bytes beside the ` +
            `${this.pool.usedBytes} in use. Dispose of tensors sooner, or use smaller ones.`,
        );
      }
    }
    return { id, bytes, batch: 0 };
  }
}
