import type { DataId, DataToGPUOptions, WebGLData } from '@isotensor/core';
import { type DeviceDataType, type Shape, sizeFromShape } from '@isotensor/core/backend';
import { GpuBuffer } from '@isotensor/kernels/gpu';
import { WebGlBackend } from '../backend';
import type { Texture } from '../gl/textures';
import type { GL } from '../gl/traits';
import { checkAppTexture, readAppTexture, writeAppTexture } from './app-textures';
import { canUpload, drawPicture } from './pictures';

/** The backend, with the ways in and out that do not pass through the host. */
export class InteropBackend extends WebGlBackend {
  /** The textures that the app has been given, by the buffers that own them. */
  private readonly lent = new Map<DataId, Texture>();

  /** Gives the context to the app, which may change its state from now on. */
  share(): GL {
    this.checkAlive();
    this.gpu.state.isShared = true;
    return this.gpu.state.gl;
  }

  fromPixels(source: object, shape: Shape): DataId | undefined {
    if (!canUpload(this.gpu, source, shape)) return undefined;
    return this.filled(sizeFromShape(shape), 'int32', (output) =>
      drawPicture(this.gpu, this.memoryOf(output), source, shape),
    );
  }

  fromGPU(given: object, shape: Shape, dtype: DeviceDataType): DataId {
    const [data, size] = [given as WebGLData, sizeFromShape(shape)];
    this.checkAlive();
    checkAppTexture(this.gpu, data);
    return this.filled(size, dtype, (output) =>
      readAppTexture(this.gpu, this.memoryOf(output), data, size, dtype),
    );
  }

  toGPU(
    source: DataId,
    _shape: Shape,
    { customTexShape }: DataToGPUOptions,
  ): { dataId: DataId; texture: object; texShape: [height: number, width: number] } {
    const { size, dtype } = source as GpuBuffer<Texture>;
    const memory = this.memoryOf(source);
    const floats = writeAppTexture(this.gpu, memory, size, dtype, customTexShape);
    memory.holders++;
    const dataId = this.hold(new GpuBuffer(size, dtype, memory, this.peek(source)));
    this.lent.set(dataId, floats);
    return { dataId, texture: floats.handle, texShape: [floats.height, floats.width] };
  }

  override disposeData(dataId: DataId): void {
    const floats = this.lent.get(dataId);
    if (floats && this.lent.delete(dataId)) this.gpu.textures.destroy(floats);
    super.disposeData(dataId);
  }
}
