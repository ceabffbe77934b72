// Values between the host and textures.
import { fail } from '@isotensor/core/backend';
import type { Words } from '@isotensor/kernels/gpu';
import { texelsFor } from '../texels/source';
import type { Gpu } from './gpu';
import { pause } from './pause';
import type { Texture } from './textures';

const bitsOf = ({ buffer, byteOffset, length }: Words): Uint32Array =>
  new Uint32Array(buffer, byteOffset, length);

function writeRows({ state, traits }: Gpu, texture: Texture, bits: Uint32Array): void {
  const { gl } = state;
  const target = state.editTexture(texture.handle);
  texture.failure = undefined;
  const write = (y: number, width: number, height: number, part: Uint32Array): void => {
    const pixels = traits.isHeadless ? new Uint8Array(part.buffer, part.byteOffset, part.byteLength) : part;
    gl.texSubImage2D(target, 0, 0, y, width, height, gl.RGBA_INTEGER, gl.UNSIGNED_INT, pixels);
  };
  const rows = Math.floor(bits.length / (4 * texture.width));
  const rest = bits.subarray(4 * texture.width * rows);
  if (rows > 0) write(0, texture.width, rows, bits.subarray(0, bits.length - rest.length));
  if (rest.length === 0) return;
  const padded = new Uint32Array(4 * texelsFor(rest.length));
  padded.set(rest);
  write(rows, padded.length / 4, 1, padded);
}

export function upload(gpu: Gpu, texture: Texture, words: Words): void {
  const { queue, state } = gpu;
  // It may overtake the waiting commands unless one of them uses the texture, and then needs no copy.
  if (queue.hasRun(texture.lastUse)) return state.during(() => writeRows(gpu, texture, bitsOf(words)));
  const copy = bitsOf(words).slice();
  queue.push(() => writeRows(gpu, texture, copy), undefined, copy.byteLength);
  texture.lastUse = queue.numPushed;
}

/** The rows that hold the first `size` elements. */
function extentOf({ width }: Texture, size: number): [width: number, height: number] {
  const texels = texelsFor(size);
  return [Math.min(texels, width), Math.ceil(texels / width)];
}

/** Into an array, or else into the pixel buffer that is bound. */
function readRows({ state, textures }: Gpu, texture: Texture, size: number, into?: Uint32Array): void {
  const { gl } = state;
  const [width, height] = extentOf(texture, size);
  state.set(state.readTarget, textures.framebufferOf(texture));
  if (into) gl.readPixels(0, 0, width, height, gl.RGBA_INTEGER, gl.UNSIGNED_INT, into);
  else gl.readPixels(0, 0, width, height, gl.RGBA_INTEGER, gl.UNSIGNED_INT, 0);
}

function readNow(gpu: Gpu, texture: Texture, words: Words): void {
  const [width, height] = extentOf(texture, words.length);
  const bits = bitsOf(words);
  const whole = 4 * width * height === words.length ? bits : new Uint32Array(4 * width * height);
  gpu.state.during(() => readRows(gpu, texture, words.length, whole));
  if (whole !== bits) bits.set(whole.subarray(0, words.length));
}

function checkRead({ textures }: Gpu, { failure }: Texture): void {
  textures.check();
  if (failure) fail(failure);
}

export function downloadSync(gpu: Gpu, texture: Texture, words: Words): void {
  gpu.queue.flush();
  readNow(gpu, texture, words);
  checkRead(gpu, texture);
}

/** A browser's `finish` does not wait. A read does, since a GPU takes its commands in order. */
export function finishSync(gpu: Gpu): void {
  gpu.queue.flush();
  if (gpu.traits.isHeadless) return gpu.state.gl.finish();
  const texture = gpu.textures.take(1);
  readNow(gpu, texture, new Int32Array(4));
  gpu.textures.give(texture);
}

/** Resolves once the GPU has run all the commands so far and then `last`, or is gone. */
export async function fence(gpu: Gpu, last?: () => void): Promise<void> {
  const { gl } = gpu.state;
  const sync = await new Promise<WebGLSync | null>((resolve) =>
    gpu.queue.push(() => {
      last?.();
      resolve(gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
      gl.flush();
    }),
  );
  for (let round = 0; sync && !gpu.isGone; round++) {
    if (gl.clientWaitSync(sync, 0, 0) !== gl.TIMEOUT_EXPIRED) return gl.deleteSync(sync);
    await pause(round);
  }
}

async function readThroughBuffer(gpu: Gpu, texture: Texture, words: Words): Promise<void> {
  const { state } = gpu;
  const { gl } = state;
  const buffer = gl.createBuffer();
  const bound = (work: () => void): void => {
    state.set(state.packBuffer, buffer);
    work();
    state.set(state.packBuffer, null);
  };
  const [width, height] = extentOf(texture, words.length);
  await fence(gpu, () =>
    bound(() => {
      gl.bufferData(gl.PIXEL_PACK_BUFFER, 16 * width * height, gl.STREAM_READ);
      readRows(gpu, texture, words.length);
    }),
  );
  if (!gpu.isGone) state.during(() => bound(() => gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, words)));
  gl.deleteBuffer(buffer);
}

export async function download(gpu: Gpu, texture: Texture, words: Words): Promise<void> {
  texture.holders++;
  try {
    if (gpu.traits.isHeadless) {
      // headless-gl cannot read a pixel buffer. Once the texture is drawn, reading it is only a copy.
      await fence(gpu);
      if (!gpu.isGone) readNow(gpu, texture, words);
    } else await readThroughBuffer(gpu, texture, words);
    if (!gpu.isGone) checkRead(gpu, texture);
  } finally {
    gpu.textures.give(texture);
  }
}
