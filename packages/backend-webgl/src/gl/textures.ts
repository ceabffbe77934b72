import { fail } from '@isotensor/core/backend';
import { Pool } from '@isotensor/kernels/gpu';
import type { Queue } from './queue';
import type { State } from './state';
import type { Traits } from './traits';

const TEXEL_BYTES = 16;
const MAX_IDLE_BYTES = 2 ** 28;

/** Drivers count the bytes of a texture in 32 bits, some of them with a sign. */
const MAX_BYTES = 2 ** 31 - 2 ** 20;

/** Asking whether an allocation worked waits for the GPU's process, so smaller ones are checked at the next read. */
const CHECKED_BYTES = 2 ** 24;

/** Anything that a shader can read or write. */
export class Texture {
  /** Why its values are not to be had. That passes on to whatever is computed from them. */
  failure: string | undefined;
  /** How many commands the queue had been given when one last used it. */
  lastUse = 0;
  /** It goes back to its pool when the last of its holders lets go. */
  holders = 0;
  framebuffer: WebGLFramebuffer | undefined;
  /** What overrides its own filters. */
  sampler: WebGLSampler | undefined;
  /** The log of its width, if that is a power of two. */
  readonly shift: number;
  readonly bytes: number;

  constructor(
    readonly handle: WebGLTexture,
    readonly width: number,
    readonly height: number,
    readonly layers = 1,
    bytes: number = width * height * layers * TEXEL_BYTES,
  ) {
    this.shift = Math.ceil(Math.log2(width));
    this.bytes = bytes;
  }
}

/** The device's memory: pools of RGBA32UI textures, which every WebGL 2 can draw to, and which hold any bits. */
export class Textures {
  /** The most texels in a tensor. */
  readonly maxTexels: number;
  /** Frees what can be made again, when memory runs out. */
  onPressure: (() => void) | undefined;
  private readonly pools = new Map<number, Pool<Texture>>();
  private readonly all = new Set<Texture>();
  private hasUnchecked = false;

  /** `onLoss` is told of a failure that is found too late to tell which tensors it has spoilt. */
  constructor(
    private readonly state: State,
    private readonly queue: Queue,
    private readonly traits: Traits,
    private readonly onLoss: (reason: string) => void,
  ) {
    this.maxTexels = Math.min(traits.maxSide ** 2, MAX_BYTES / TEXEL_BYTES);
  }

  get usedBytes(): number {
    return [...this.pools.values()].reduce((sum, pool) => sum + pool.usedBytes, 0);
  }

  get allocatedBytes(): number {
    return [...this.all].reduce((sum, texture) => sum + texture.bytes, 0);
  }

  /** A texture with at least this many texels in each layer. */
  take(texels: number, layers = 1): Texture {
    const bytes = texels * layers * TEXEL_BYTES;
    if (texels > this.maxTexels || bytes > MAX_BYTES)
      fail(`it needs a texture of ${bytes} bytes, which is more than this WebGL device can make`);
    const texture = this.poolOf(layers).take(bytes);
    texture.holders = 1;
    return texture;
  }

  give(texture: Texture): void {
    if (--texture.holders === 0) this.poolOf(texture.layers).give(texture);
  }

  /** A texture outside of the pools, whose texels can be fetched. `fill` gives it its storage. */
  create(texture: (handle: WebGLTexture) => Texture, fill: (target: number) => void): Texture {
    const { state } = this;
    const { gl } = state;
    const made = texture(gl.createTexture());
    this.all.add(made);
    try {
      state.during(() => {
        const target = state.editTexture(made.handle, made.layers > 1);
        gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
        gl.texParameteri(target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
        fill(target);
      });
    } catch (error) {
      this.delete(made);
      throw error;
    }
    return made;
  }

  /** A texture outside of the pools, to be drawn to. When memory runs out, it frees what it can and tries again. */
  allocate(format: number, width: number, height: number, layers = 1, bytes?: number): Texture {
    const { gl } = this.state;
    const attempt = (): Texture | undefined => {
      const isChecked = width * height * layers * TEXEL_BYTES >= CHECKED_BYTES;
      if (isChecked) this.check();
      const texture = this.create(
        (handle) => new Texture(handle, width, height, layers, bytes),
        (target) =>
          layers > 1
            ? gl.texStorage3D(target, 1, format, width, height, layers)
            : gl.texStorage2D(target, 1, format, width, height),
      );
      this.hasUnchecked ||= !isChecked;
      if (!isChecked || this.takeErrors().length === 0) return texture;
      this.delete(texture);
    };
    return (
      attempt() ??
      (this.relieve(), attempt()) ??
      fail(
        `the GPU has no room for ${width * height * layers * TEXEL_BYTES} more bytes beside the ` +
          `${this.usedBytes} in use. Dispose of tensors, or work on smaller ones.`,
      )
    );
  }

  /** Deletes a texture, once the commands that use it have run. */
  destroy(texture: Texture): void {
    if (this.queue.hasRun(texture.lastUse)) this.delete(texture);
    else this.queue.push(() => this.delete(texture));
  }

  framebufferOf(texture: Texture): WebGLFramebuffer {
    if (texture.framebuffer) return texture.framebuffer;
    const { state } = this;
    const { gl } = state;
    const { handle, layers } = texture;
    state.set(state.drawTarget, (texture.framebuffer = gl.createFramebuffer()));
    const attachments = Array.from({ length: layers }, (_, layer) => gl.COLOR_ATTACHMENT0 + layer);
    if (layers === 1) gl.framebufferTexture2D(gl.DRAW_FRAMEBUFFER, attachments[0], gl.TEXTURE_2D, handle, 0);
    else {
      attachments.forEach((point, layer) =>
        gl.framebufferTextureLayer(gl.DRAW_FRAMEBUFFER, point, handle, 0, layer),
      );
      gl.drawBuffers(attachments);
    }
    return texture.framebuffer;
  }

  /** Whether a draw can write this many layers. Phones have room for only so many bytes a pixel. */
  canDraw(layers: number): boolean {
    const { gl } = this.state;
    if (layers > gl.getParameter(gl.MAX_DRAW_BUFFERS)) return false;
    return this.state.during(() => {
      const texture = this.allocate(gl.RGBA32UI, 1, 1, layers);
      this.framebufferOf(texture);
      const status = gl.checkFramebufferStatus(gl.DRAW_FRAMEBUFFER);
      this.delete(texture);
      return status === gl.FRAMEBUFFER_COMPLETE;
    });
  }

  /** Finds out whether the allocations that were taken on trust have worked. */
  check(): void {
    const { gl } = this.state;
    // In a shared context there may be errors of the app's, which must not be taken for the next call's.
    if (!this.hasUnchecked && !this.state.isShared) return;
    this.hasUnchecked = false;
    if (this.takeErrors().includes(gl.OUT_OF_MEMORY)) this.onLoss('it ran out of memory');
  }

  dispose(): void {
    for (const texture of this.all) this.delete(texture);
  }

  private takeErrors(): number[] {
    const { gl } = this.state;
    const errors: number[] = [];
    for (let error; (error = gl.getError()) !== gl.NO_ERROR && !errors.includes(error);) errors.push(error);
    return errors;
  }

  private relieve(): void {
    this.onPressure?.();
    for (const pool of this.pools.values()) pool.trim();
    this.queue.flush();
  }

  private delete(texture: Texture): void {
    if (!this.all.delete(texture)) return;
    const { state } = this;
    state.during(() => {
      if (texture.framebuffer) state.gl.deleteFramebuffer(texture.framebuffer);
      state.gl.deleteTexture(texture.handle);
    });
  }

  private poolOf(layers: number): Pool<Texture> {
    let pool = this.pools.get(layers);
    if (pool) return pool;
    pool = new Pool<Texture>({
      maxBytes: Math.min(this.maxTexels * layers * TEXEL_BYTES, MAX_BYTES),
      maxIdleBytes: MAX_IDLE_BYTES,
      // GPUs store and shade textures in squares, so a long and thin one wastes both memory and time.
      create: (bytes) => {
        const texels = Math.ceil(bytes / layers / TEXEL_BYTES);
        const width = Math.min(2 ** Math.ceil(Math.log2(texels) / 2), this.traits.maxSide);
        return this.allocate(this.state.gl.RGBA32UI, width, Math.ceil(texels / width), layers, bytes);
      },
      destroy: (texture) => this.destroy(texture),
    });
    this.pools.set(layers, pool);
    return pool;
  }
}
