// A picture's way into a tensor: to a texture, to a buffer of RGBA words, and through a kernel to its channels.
import type { KernelSource } from '@isotensor/kernels';
import { emit, int, traceBlock } from '@isotensor/kernels/gpu';
import { TEXTURE } from './device/usage';

function traceUnpack(): KernelSource {
  let result = int(0);
  const body = traceBlock(() => {
    const [y, x, channel] = [0, 1, 2].map((axis) => emit('coordinate', 'int32', [], axis));
    const stride = emit('argument', 'int32', [], 3);
    result = emit('load', 'int32', [y.mulAdd(stride, x)], 0)
      .shr(channel.mul(8))
      .and(255);
  });
  return { name: 'fromPixels', rank: 3, buffers: ['int32'], arguments: Array(4).fill('int32'), body, result };
}

/** Its arguments are the height, the width, the channels, and the words from one row to the next. */
export const UNPACK = traceUnpack();

/** The rows of a texture that is copied to a buffer start at multiples of 256 bytes. */
export const paddedWidth = (width: number): number => Math.ceil(width / 64) * 64;

/** An image that is shown at another size than its own is drawn at that size, as on every backend. */
function atSize(source: object, width: number, height: number): GPUCopyExternalImageSource {
  const {
    naturalWidth = width,
    naturalHeight = height,
    visibleRect,
  } = source as HTMLImageElement & VideoFrame;
  const own = visibleRect ?? { width: naturalWidth, height: naturalHeight };
  if (own.width === width && own.height === height) return source as GPUCopyExternalImageSource;
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d')?.drawImage(source as CanvasImageSource, 0, 0, width, height);
  return canvas;
}

/** The picture as it is now, or `undefined` if WebGPU does not take it: a canvas with no context, say. */
export function textureOf(
  device: GPUDevice,
  source: object,
  width: number,
  height: number,
): GPUTexture | undefined {
  if (Math.max(width, height) > device.limits.maxTextureDimension2D) return undefined;
  const usage = TEXTURE.copySource | TEXTURE.copyDestination | TEXTURE.renderAttachment;
  const texture = device.createTexture({ size: [width, height], format: 'rgba8unorm', usage });
  try {
    device.queue.copyExternalImageToTexture({ source: atSize(source, width, height) }, { texture }, [
      width,
      height,
    ]);
    return texture;
  } catch {
    texture.destroy();
    return undefined;
  }
}
