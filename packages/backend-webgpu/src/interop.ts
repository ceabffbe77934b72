import type { DataId, GPUInput, WebGPUData } from '@isotensor/core';
import { type DeviceDataType, fail, type Shape, sizeFromShape } from '@isotensor/core/backend';
import { GpuBuffer } from '@isotensor/kernels/gpu';
import { WebGpuBackend } from './backend';
import type { Block } from './batch';
import type { Direct } from './device/commands';
import { BUFFER } from './device/usage';
import { paddedWidth, textureOf, UNPACK } from './pixels';

/** Kernels may touch a buffer up to the next multiple of four elements. */
const quadBytes = (size: number): number => 16 * Math.ceil(size / 4);

/** The backend, with the ways in and out that need its device in this thread. */
export class InteropBackend extends WebGpuBackend {
  /** The buffers that `toGPU` gave out, by the tensors that own them. */
  private readonly given = new Map<DataId, GPUBuffer>();

  get device(): GPUDevice | undefined {
    return this.connection.direct?.device;
  }

  fromPixels(source: object, shape: Shape): DataId | undefined {
    const { direct } = this.connection;
    if (!direct) return undefined;
    const [height, width] = shape;
    const stride = paddedWidth(width);
    const rgba = this.allocate(height * stride, 'int32');
    try {
      let texture: GPUTexture | undefined;
      direct.watched(() => (texture = textureOf(direct.device, source, width, height)));
      if (!texture) return undefined;
      const from = { texture };
      const { id } = this.memoryOf(rgba);
      this.batch.flush();
      direct.encode(
        (encoder, bufferOf) =>
          encoder.copyTextureToBuffer(from, { buffer: bufferOf(id), bytesPerRow: 4 * stride }, [
            width,
            height,
          ]),
        () => from.texture.destroy(),
      );
      return this.run(UNPACK, sizeFromShape(shape), 'int32', [rgba], [...shape, stride]);
    } finally {
      this.disposeData(rgba);
    }
  }

  fromGPU(data: GPUInput, shape: Shape, dtype: DeviceDataType): DataId {
    const { buffer, zeroCopy } = data as WebGPUData & { buffer?: GPUBuffer };
    if (typeof buffer?.usage !== 'number')
      fail("values on the GPU must be { buffer: GPUBuffer } on 'webgpu'");
    const direct = this.direct();
    const size = sizeFromShape(shape);
    if (buffer.size < 4 * size)
      fail(`the shape [${shape}] needs ${4 * size} bytes, but the buffer has ${buffer.size}`);
    if (!(buffer.usage & BUFFER.copySource) || (zeroCopy && !(buffer.usage & BUFFER.storage)))
      fail(`the buffer's usage must include COPY_SRC${zeroCopy ? ' and STORAGE' : ''}`);
    if (buffer.mapState !== 'unmapped') fail('the buffer is mapped. Call its unmap() first.');
    this.checkSize(size);
    if (zeroCopy && size > 0 && buffer.size >= quadBytes(size)) return this.over(buffer, size, dtype);

    const copy = this.allocate(size, dtype);
    if (size === 0) return copy;
    const { id } = this.memoryOf(copy);
    this.submitNow(direct, (encoder, bufferOf) =>
      encoder.copyBufferToBuffer(buffer, 0, bufferOf(id), 0, 4 * size),
    );
    return copy;
  }

  toGPU(dataId: DataId): { dataId: DataId; buffer: GPUBuffer } {
    const direct = this.direct();
    const { size, dtype } = dataId as GpuBuffer<Block>;
    const { id } = this.memoryOf(dataId);
    const usage = BUFFER.storage | BUFFER.copySource | BUFFER.copyDestination;
    const buffer = direct.device.createBuffer({ size: 4 * size, usage });
    this.submitNow(direct, (encoder, bufferOf) =>
      encoder.copyBufferToBuffer(bufferOf(id), 0, buffer, 0, 4 * size),
    );
    const owner = this.fromGPU({ buffer, zeroCopy: true }, [size], dtype);
    this.given.set(owner, buffer);
    return { dataId: owner, buffer };
  }

  override disposeData(dataId: DataId): void {
    super.disposeData(dataId);
    if (this.given.size === 0) return;
    this.given.get(dataId)?.destroy();
    this.given.delete(dataId);
  }

  override dispose(): void {
    for (const buffer of this.given.values()) buffer.destroy();
    super.dispose();
  }

  direct(): Direct {
    this.checkAlive();
    return (
      this.connection.direct ??
      fail(
        "in Node the device of 'webgpu' is on a worker thread, and cannot share objects. " +
          'Give it your own with configureWebGpu({ device }) before it starts.',
      )
    );
  }

  /** The app's next commands come after these. */
  private submitNow(direct: Direct, record: Parameters<Direct['encode']>[0]): void {
    this.batch.flush();
    direct.encode(record);
    direct.force();
  }

  /** A tensor's buffer whose memory is not the pool's. */
  private over(buffer: GPUBuffer, size: number, dtype: DeviceDataType): DataId {
    const direct = this.direct();
    const [id, bytes] = [++this.blockCount, quadBytes(size)];
    direct.adopt(id, { buffer, size: bytes });
    const release = (): void => {
      // Its owner is free to destroy it next.
      this.batch.flush();
      direct.force();
      this.connection.destroy(id);
    };
    return this.hold(new GpuBuffer<Block>(size, dtype, { id, bytes, batch: 0, release }, undefined));
  }
}
