import type { DataId } from '@isotensor/core';
import type { DeviceDataType } from '@isotensor/core/backend';
import type { Blocks, LaunchList, PlannedStep } from '@isotensor/core/internal';
import type { KernelSource } from '@isotensor/kernels';
import { GpuBackend, type GpuBuffer, type Words, type Work } from '@isotensor/kernels/gpu';
import { closeContext } from './context';
import { Gpu } from './gl/gpu';
import type { Texture } from './gl/textures';
import { type GL, type Traits, traitsOf } from './gl/traits';
import { download, downloadSync, fence, finishSync, upload } from './gl/transfers';
import { Job } from './job';
import { schedulesOf } from './schedules';
import { MANY_READS } from './texels/long-loops';
import { lower } from './texels/lower';
import { texelsFor } from './texels/source';

const CONTEXT_LOST = 'the browser took its WebGL context away';

export class WebGlBackend extends GpuBackend<Texture> {
  /** As GLSL ES 3.0 allows. Its square root is a division by an inverse root of 2 ULP. Our division is exact. */
  readonly arithmetic = { flushesSubnormals: true, sqrtUlps: 4.5 };
  readonly deviceName: string;
  readonly isSoftware: boolean;
  readonly gpu: Gpu;
  readonly schedules = schedulesOf(this);
  readonly takesResidual = ['matMul', 'conv2d', 'depthwiseConv2d'] as const;
  protected readonly name = 'webgl';
  protected readonly maxSize: number;
  /** Nothing is kept for a texture, so a replay has no use for the very ones that it had before. */
  readonly pool: Blocks<Texture> = {
    take: (bytes) => this.acquire(bytes / 4),
    takeAgain: () => false,
    give: (texture) => this.release(texture),
  };
  private readonly onContextLost = (): void => {
    this.lose(CONTEXT_LOST);
    this.gpu.dispose();
  };

  constructor(
    private readonly gl: GL,
    isShared: boolean,
    traits: Traits = traitsOf(gl),
  ) {
    super();
    this.gpu = new Gpu(gl, traits, (reason) => this.lose(reason));
    this.gpu.state.isShared = isShared;
    this.gpu.textures.onPressure = () => {
      this.dropRecordings();
      this.gpu.repacked.clear();
    };
    this.deviceName = traits.renderer;
    this.isSoftware = traits.isSoftware;
    this.maxSize = 4 * this.gpu.textures.maxTexels;
    // The app may have the context restored before we look, but what we made in it is gone.
    gl.canvas?.addEventListener?.('webglcontextlost', this.onContextLost);
  }

  override get isLost(): boolean {
    return super.isLost || this.gl.isContextLost();
  }

  run(
    source: KernelSource,
    size: number,
    dtype: DeviceDataType,
    buffers: readonly DataId[],
    args: readonly number[],
  ): DataId {
    if (size === 0) return this.allocate(0, dtype);
    const { cutsLoops, fewElements } = this.gpu.traits;
    const circumstances = {
      isSmall: size < fewElements,
      mayRunOutOfTurns:
        cutsLoops && buffers.some((buffer) => (buffer as GpuBuffer<Texture>).size >= MANY_READS * size),
    };
    const [form, numbers] = lower(source, args, circumstances);
    return this.drawn(size, dtype, (job) => {
      const inputs = buffers.map((buffer) => job.bind(buffer));
      job.draw(form, job.result, texelsFor(size), inputs, [...numbers]);
    });
  }

  /** A new buffer, which the job that `plan` lays out fills, now or in every replay. */
  drawn(size: number, dtype: DeviceDataType, plan: (job: Job) => void): DataId {
    return this.filled(size, dtype, (output) => {
      const job = new Job(this.gpu, output);
      plan(job);
      if (this.script) this.script.add(job.run.bind(job), job.buffers);
      else job.run(job.buffers.map((buffer) => this.memoryOf(buffer)));
    });
  }

  async finish(): Promise<void> {
    this.checkAlive();
    await fence(this.gpu);
    this.checkAlive();
  }

  finishSync(): void {
    this.checkAlive();
    finishSync(this.gpu);
  }

  memory(): Record<string, number> {
    const { textures, repacked, programs, numDraws } = this.gpu;
    return {
      numBytesInGPU: textures.usedBytes - repacked.bytes - this.recordedBytes,
      numBytesInGPUAllocated: textures.allocatedBytes,
      numDispatches: numDraws,
      numShaders: programs.numCompiled,
    };
  }

  dispose(): void {
    this.lose('the backend was removed');
    this.gl.canvas?.removeEventListener?.('webglcontextlost', this.onContextLost);
    this.gpu.dispose();
    if (!this.gpu.state.isShared) closeContext(this.gl);
  }

  /** A new buffer. It is not left behind if `fill` fails. */
  protected filled(size: number, dtype: DeviceDataType, fill: (output: DataId) => void): DataId {
    const output = this.allocate(size, dtype);
    try {
      if (size > 0) fill(output);
    } catch (error) {
      this.disposeData(output);
      throw error;
    }
    return output;
  }

  protected override checkAlive(): void {
    if (!super.isLost && this.gl.isContextLost()) this.lose(CONTEXT_LOST);
    super.checkAlive();
  }

  protected acquire(size: number): Texture {
    return this.gpu.textures.take(texelsFor(size));
  }

  protected release(texture: Texture): void {
    this.gpu.repacked.drop(texture);
    this.gpu.textures.give(texture);
  }

  listOf(steps: readonly PlannedStep<Work<Texture>>[]): LaunchList<Texture> {
    const launch = (textures: readonly Texture[]): void => {
      this.checkAlive();
      // WebGL has no workgroups, so all its steps are jobs.
      for (const { work, bindings } of steps as readonly PlannedStep<Job['run']>[])
        work(bindings.map((binding) => textures[binding]));
    };
    return { isValid: true, launch, dispose: () => undefined };
  }

  protected upload(texture: Texture, words: Words): void {
    upload(this.gpu, texture, words);
  }

  protected downloadSync(texture: Texture, words: Words): void {
    downloadSync(this.gpu, texture, words);
  }

  protected download(texture: Texture, words: Words): Promise<void> {
    return download(this.gpu, texture, words);
  }
}
