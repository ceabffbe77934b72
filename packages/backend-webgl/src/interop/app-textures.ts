// The app's textures hold floats, in any width, so values are converted on their way in and out.
import type { WebGLData } from '@isotensor/core';
import { type DeviceDataType, fail } from '@isotensor/core/backend';
import { int, select } from '@isotensor/kernels';
import type { Gpu } from '../gl/gpu';
import { Texture } from '../gl/textures';
import { texelByElement } from '../texels/by-element';
import { texelKernel } from '../texels/kernel';
import { coordinatesOf, pick, ramp, texelsFor } from '../texels/source';

type Reading = { size: number; height: number; width: number; channels: number; order: number };

const readFloats = texelKernel<DeviceDataType, 'floats', Reading>(
  'fromTexture',
  ({ mode: dtype, buffers: { floats }, args }, fragment) => [
    texelByElement(fragment, [args.size], dtype, ([index]) => {
      const [y, x, channel] = coordinatesOf(index, [args.width, args.channels]);
      const value = pick(floats.floatsAt(x, y), args.order.shr(channel.shl(1)).and(3));
      return select(y.lt(args.height), value, 0).to(dtype);
    }),
  ],
);

const writeFloats = texelKernel<DeviceDataType, 'x', { size: number; width: number; shift: number }>(
  'toTexture',
  ({ mode: dtype, buffers: { x }, args: { size, width, shift } }, fragment) => {
    // Fragments are numbered as if the width were a power of two.
    const index = fragment.shr(shift).mulAdd(width, fragment.and(int(1).shl(shift).sub(1)));
    const values = dtype === 'float32' ? x.texel(index) : x.texel(index).bitsAs('int32').to('float32');
    return [select(ramp(index.shl(2)).lt(size), values, 0)];
  },
  { writesFloats: true },
);

function checkSides({ traits: { maxSide } }: Gpu, what: string, sides: readonly unknown[]): void {
  const fits = (side: unknown): boolean =>
    Number.isInteger(side) && Number(side) >= 1 && Number(side) <= maxSide;
  if (sides.length !== 2 || !sides.every(fits))
    fail(
      `${what} must be two whole numbers from 1 to ${maxSide}, but are ${sides.map(String).join(' and ')}`,
    );
}

function isTexture({ state: { gl } }: Gpu, texture: unknown): boolean {
  try {
    return gl.isTexture(texture as WebGLTexture);
  } catch {
    // A browser throws for an object of another class.
    return false;
  }
}

export function checkAppTexture(gpu: Gpu, { texture, height, width, channels = 'RGBA' }: WebGLData): void {
  if (!isTexture(gpu, texture))
    fail('expected {texture, height, width}, with a texture of the context that getWebGlContext() gives');
  checkSides(gpu, "a texture's height and width", [height, width]);
  if (!/^[RGBA]{1,4}$/.test(channels) || new Set(channels).size < channels.length)
    fail(`channels must be some of R, G, B and A, each once, but is '${channels}'`);
}

/** Where the texture ends before the tensor does, there are zeros, as in TensorFlow.js. */
export function readAppTexture(
  gpu: Gpu,
  target: Texture,
  data: WebGLData,
  size: number,
  dtype: DeviceDataType,
): void {
  const { gl } = gpu.state;
  const { height, width, channels = 'RGBA' } = data;
  const order = [...channels].reduce((bits, name, i) => bits | ('RGBA'.indexOf(name) << (2 * i)), 0);
  const floats = new Texture(data.texture, width, height);
  // With the filters that a texture starts with, it would count as incomplete, and read as black.
  const sampler = (floats.sampler = gl.createSampler());
  gl.samplerParameteri(sampler, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.samplerParameteri(sampler, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  const args = { size, height, width, channels: channels.length, order };
  gpu.textures.check();
  readFloats(gpu, target, texelsFor(size), { mode: dtype, buffers: { floats }, args });
  // The app is free to change its texture as soon as we return.
  gpu.queue.flush();
  gl.deleteSampler(sampler);
  if (gl.getError() === gl.INVALID_OPERATION)
    fail('the texture must be a 2D one of floats or of normalized integers, such as RGBA32F or RGBA8');
}

/** A new RGBA32F texture with the values of `x`, and zeros after them. */
export function writeAppTexture(
  gpu: Gpu,
  x: Texture,
  size: number,
  dtype: DeviceDataType,
  sides: readonly number[] = new Array(2).fill(Math.ceil(Math.sqrt(Math.max(texelsFor(size), 1)))),
): Texture {
  const { gl } = gpu.state;
  checkSides(gpu, 'dataToGPU: the sides in customTexShape', sides);
  const [height, width] = sides;
  if (4 * height * width < size)
    fail(`dataToGPU: a texture of ${height}×${width} texels cannot hold ${size} values`);
  if (!gl.getExtension('EXT_color_buffer_float'))
    fail(
      'dataToGPU: this device cannot draw to float textures (it lacks EXT_color_buffer_float). Use data().',
    );
  const floats = gpu.textures.allocate(gl.RGBA32F, width, height);
  writeFloats(gpu, floats, width * height, {
    mode: dtype,
    buffers: { x },
    args: { size, width, shift: floats.shift },
  });
  gpu.queue.flush();
  return floats;
}
