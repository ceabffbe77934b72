// A browser's pictures, which reach a texture without their bytes passing through JavaScript.
import { type Shape, sizeFromShape } from '@isotensor/core/backend';
import { select } from '@isotensor/kernels';
import type { Gpu } from '../gl/gpu';
import { Texture } from '../gl/textures';
import { texelByElement } from '../texels/by-element';
import { texelKernel } from '../texels/kernel';
import { laneOf, pick, texelsFor } from '../texels/source';

const readBytes = texelKernel<null, 'picture', { shape: Shape }>(
  'fromPixels',
  ({ buffers: { picture }, args }, fragment) => [
    texelByElement(fragment, args.shape, 'int32', ([y, x, channel]) => {
      // A 2D canvas holds colours times their alpha, and divides that out again when it is read.
      const bytes = picture.floatsAt(x, y).mulAdd(255, 0.5).to('int32');
      const [byte, alpha] = [pick(bytes, channel), laneOf(bytes, 3)];
      return select(channel.eq(3), alpha, byte.mulAdd(255, alpha.shr(1)).div(alpha).min(255));
    }),
  ],
);

let easel: OffscreenCanvasRenderingContext2D | null | undefined;

/**
 * Lends the picture in a form whose texture has the given size and premultiplied colours. A video and a canvas are
 * so as they are. An image may be shown at another size than its own, and a bitmap does not say how it holds its
 * alpha, so those are drawn on a canvas, which is on the GPU too.
 */
function withUploadable(
  source: object,
  width: number,
  height: number,
  use: (source: TexImageSource) => void,
): void {
  if ('videoWidth' in source || 'getContext' in source) return use(source as TexImageSource);
  const context = (easel ?? new OffscreenCanvas(1, 1).getContext('2d')) as OffscreenCanvasRenderingContext2D;
  // An image from another origin taints a canvas for good, so a failure must not keep this one.
  easel = undefined;
  Object.assign(context.canvas, { width, height });
  context.drawImage(source as CanvasImageSource, 0, 0, width, height);
  use(context.canvas);
  easel = context;
}

export function canUpload({ traits }: Gpu, source: object, [height, width]: Shape): boolean {
  // Only the browser's own objects have such a tag, and not those of a canvas library.
  const isNative = /^(HTML|Offscreen|ImageBitmap|VideoFrame)/.test(
    String(Reflect.get(source, Symbol.toStringTag)),
  );
  return (
    isNative &&
    !traits.isHeadless &&
    'OffscreenCanvas' in globalThis &&
    Math.max(height, width) <= traits.maxSide
  );
}

export function drawPicture(gpu: Gpu, target: Texture, source: object, shape: Shape): void {
  const { state, textures } = gpu;
  const { gl } = state;
  const [height, width] = shape;
  withUploadable(source, width, height, (uploadable) => {
    const picture = textures.create(
      (handle) => new Texture(handle, width, height, 1, 4 * width * height),
      (binding) => {
        state.set(state.premultiplies, 1);
        try {
          gl.texImage2D(binding, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, uploadable);
        } finally {
          state.set(state.premultiplies, 0);
        }
      },
    );
    try {
      readBytes(gpu, target, texelsFor(sizeFromShape(shape)), {
        mode: null,
        buffers: { picture },
        args: { shape },
      });
    } finally {
      textures.destroy(picture);
    }
  });
}
