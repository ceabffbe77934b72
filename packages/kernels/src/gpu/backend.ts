import { type DataId, KernelBackend, type TypedArray } from '@isotensor/core';
import { ARRAY_OF, type DeviceDataType, fail, type Shape } from '@isotensor/core/backend';
import type {
  Blocks,
  LaunchList,
  PlannedStep,
  PooledRecording,
  Recorder,
  Script,
  Stage,
} from '@isotensor/core/internal';
import type { Device } from '../device';
import type { KernelSource } from '../language';
import { GpuBuffer, type Words } from './memory/buffer';
import type { Sized } from './memory/pool';
import type { Work } from './work';

/** The host keeps a copy of up to this many values, so that reading a shape or an axis never waits. */
const SMALL = 1024;

/** What GPU backends have in common: where the values of a buffer are, replays, and the loss of the device. */
export abstract class GpuBackend<M extends Sized> extends KernelBackend implements Device, Stage<M, Work<M>> {
  /** As it is registered. */
  protected abstract readonly name: string;
  /** The most elements in one tensor. */
  protected abstract readonly maxSize: number;

  abstract readonly pool: Blocks<M>;

  /** Set while a run is rehearsed. */
  protected script: Script | undefined;

  readonly recordings = new Set<PooledRecording<M, Work<M>>>();
  private count = 0;
  private loss: string | undefined;

  /** Memory for this many elements, at least one. It may hold anything. */
  protected abstract acquire(size: number, dtype: DeviceDataType): M;
  protected abstract release(memory: M): void;
  /** `words` is the caller's to change afterwards. */
  protected abstract upload(memory: M, words: Words): void;
  /** Fills `words`, once all that was launched has run. */
  protected abstract downloadSync(memory: M, words: Words): void;
  /** Fills `words` without blocking. The memory may be released, and used again, as soon as this has returned. */
  protected abstract download(memory: M, words: Words): Promise<void>;

  /** Prepares the steps of a recording, so that they cost little to launch again and again. */
  abstract listOf(steps: readonly PlannedStep<Work<M>>[]): LaunchList<M>;

  abstract run(
    source: KernelSource,
    size: number,
    dtype: DeviceDataType,
    buffers: readonly DataId[],
    args: readonly number[],
  ): DataId;

  get isLost(): boolean {
    return this.loss !== undefined;
  }

  write(values: TypedArray, _shape: Shape, dtype: DeviceDataType): DataId {
    // Integers wait on the host until a kernel needs them, so that core can check them as indices and divisors.
    this.checkSize(values.length);
    const buffer =
      values.length <= SMALL || dtype === 'int32'
        ? new GpuBuffer<M>(values.length, dtype, undefined, values.slice())
        : new GpuBuffer(values.length, dtype, this.uploaded(values, dtype), undefined);
    this.script?.addWritten(buffer, values, dtype);
    return this.hold(buffer);
  }

  peek(dataId: DataId): TypedArray | undefined {
    return (dataId as GpuBuffer<M>).host;
  }

  readSync(dataId: DataId): TypedArray {
    const buffer = dataId as GpuBuffer<M>;
    if (buffer.host) return buffer.host.slice();
    const words = wordsFor(buffer);
    this.downloadSync(this.memoryOf(buffer), words);
    return this.received(buffer, words);
  }

  async read(dataId: DataId): Promise<TypedArray> {
    const buffer = dataId as GpuBuffer<M>;
    if (buffer.host) return buffer.host.slice();
    const words = wordsFor(buffer);
    await this.download(this.memoryOf(buffer), words);
    return this.received(buffer, words);
  }

  disposeData(dataId: DataId): void {
    // A user's kernel may have returned an id that we have never seen.
    if (!(dataId instanceof GpuBuffer)) return;
    const { memory } = dataId as GpuBuffer<M>;
    dataId.memory = dataId.host = undefined;
    this.count--;
    if (memory !== undefined) this.release(memory);
  }

  numDataIds(): number {
    return this.count;
  }

  /** A new buffer, for a kernel to fill. */
  allocate(size: number, dtype: DeviceDataType): GpuBuffer<M> {
    this.checkAlive();
    this.checkSize(size);
    const memory = size === 0 || this.script ? undefined : this.acquire(size, dtype);
    const buffer = this.bufferOver(memory, size, dtype);
    this.script?.addStandIn(buffer, size, dtype);
    return buffer;
  }

  /** Where a buffer is on the device, to which it goes now if need be. An empty one has memory too. */
  memoryOf(dataId: DataId): M {
    this.checkAlive();
    const buffer = dataId as GpuBuffer<M>;
    if (buffer.memory === undefined) {
      if (this.script?.isStandIn(buffer)) this.script.giveUp();
      const values = buffer.host ?? fail(`this buffer was freed, or is not one of '${this.name}'`);
      buffer.memory = this.uploaded(values, buffer.dtype);
      if (buffer.size > SMALL) buffer.host = undefined;
    }
    return buffer.memory;
  }

  rehearse(script: Script): Recorder {
    this.script = script;
    return {
      standIn: (size, dtype) => this.allocate(size, dtype),
      stop: () => (this.script = undefined),
      prepare: (plan) => script.recordOn<M, Work<M>>(this, plan),
    };
  }

  /** What recordings hold of the pool's memory. No tensor does, so it counts as cached. */
  protected get recordedBytes(): number {
    return [...this.recordings].flatMap(({ owned }) => owned).reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** For when memory runs out. Their functions run plainly for a while. */
  protected dropRecordings(): void {
    for (const recording of this.recordings) recording.dispose();
  }

  bufferOver(memory: M | undefined, size: number, dtype: DeviceDataType): GpuBuffer<M> {
    return this.hold(new GpuBuffer(size, dtype, memory, size === 0 ? new ARRAY_OF[dtype](0) : undefined));
  }

  /** Counts a buffer as one of this backend's, until `disposeData`. */
  protected hold(buffer: GpuBuffer<M>): GpuBuffer<M> {
    this.count++;
    return buffer;
  }

  /** From now on all work is refused, with this reason. `setBackend` then starts a new instance. */
  protected lose(reason: string): void {
    this.loss ??= reason;
  }

  protected checkAlive(): void {
    if (this.loss === undefined) return;
    fail(
      `the device of '${this.name}' was lost, and the tensors on it (${this.loss}). ` +
        `Await setBackend('${this.name}') to start it again.`,
    );
  }

  protected checkSize(size: number): void {
    if (size <= this.maxSize) return;
    fail(`a tensor on this device of '${this.name}' holds at most ${this.maxSize} elements, not ${size}`);
  }

  uploaded(values: TypedArray, dtype: DeviceDataType): M {
    this.checkAlive();
    this.checkSize(values.length);
    const memory = this.acquire(Math.max(values.length, 1), dtype);
    try {
      if (values.length > 0)
        this.upload(memory, dtype === 'bool' ? new Int32Array(values) : (values as Words));
    } catch (error) {
      this.release(memory);
      throw error;
    }
    return memory;
  }

  private received(buffer: GpuBuffer<M>, words: Words): TypedArray {
    // A device that was lost on the way gives zeros.
    this.checkAlive();
    const values = buffer.dtype === 'bool' ? new Uint8Array(words) : words;
    if (buffer.size <= SMALL && buffer.memory !== undefined) buffer.host = values.slice();
    return values;
  }
}

function wordsFor({ size, dtype }: GpuBuffer<unknown>): Words {
  return dtype === 'float32' ? new Float32Array(size) : new Int32Array(size);
}
