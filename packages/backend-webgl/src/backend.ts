import type { DataId } from '@isotensor/core';
import type { DeviceDataType } from '@isotensor/core/backend';
import type { KernelSource } from '@isotensor/kernels';
import { GpuBackend, type GpuBuffer, type Words } from '@isotensor/kernels/gpu';
import { closeContext } from './context';
import { Gpu } from './gl/gpu';
import type { Texture } from './gl/textures';
import { type GL, type Traits, traitsOf } from './gl/traits';
import { download, downloadSync, fence, finishSync, upload } from './gl/transfers';
import { schedulesOf } from './schedules';
import { Repacked } from './schedules/repack';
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
  readonly repacked: Repacked;
  readonly schedules = schedulesOf(this);
  readonly takesResidual = ['matMul', 'conv2d', 'depthwiseConv2d'] as const;
  protected readonly name = 'webgl';
  protected readonly maxSize: number;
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
    this.repacked = new Repacked(this.gpu.textures);
    this.gpu.textures.onPressure = () => this.repacked.clear();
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
    const inputs = buffers.map((buffer) => this.memoryOf(buffer));
    const { cutsLoops, fewElements } = this.gpu.traits;
    const circumstances = {
      isSmall: size < fewElements,
      mayRunOutOfTurns:
        cutsLoops && buffers.some((buffer) => (buffer as GpuBuffer<Texture>).size >= MANY_READS * size),
    };
    const [form, numbers] = lower(source, args, circumstances);
    return this.filled(size, dtype, (target) =>
      this.gpu.draw(form, target, texelsFor(size), inputs, numbers),
    );
  }

  /** A new buffer, whose texture `fill` draws. It is not left behind if that fails. */
  filled(size: number, dtype: DeviceDataType, fill: (target: Texture) => void): DataId {
    const output = this.allocate(size, dtype);
    try {
      if (output.memory) fill(output.memory);
    } catch (error) {
      this.disposeData(output);
      throw error;
    }
    return output;
  }

  override disposeData(dataId: DataId): void {
    this.repacked.drop(dataId);
    super.disposeData(dataId);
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
    const { textures, programs, numDraws } = this.gpu;
    return {
      numBytesInGPU: textures.usedBytes - this.repacked.bytes,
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

  protected override checkAlive(): void {
    if (!super.isLost && this.gl.isContextLost()) this.lose(CONTEXT_LOST);
    super.checkAlive();
  }

  protected acquire(size: number): Texture {
    return this.gpu.textures.take(texelsFor(size));
  }

  protected release(texture: Texture): void {
    this.gpu.textures.give(texture);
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
