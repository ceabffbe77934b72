// WebGPU cannot be waited for, but a canvas can: reading its pixels blocks until they are drawn.
import type { Words } from '@isotensor/kernels/gpu';
import type { Direct } from './commands';
import { BUFFER } from './usage';

const WIDTH = 1024;
const MAX_HEIGHT = 2048;
/** Three words fill four pixels, and the first four hold the token. */
const MAX_WORDS = (WIDTH * MAX_HEIGHT * 3) / 4 - 3;
const TOKEN = 0x5ac3e17b;

// A browser changes colours by their alpha, so a pixel is opaque and holds three bytes.
const DRAW = `@group(0) @binding(0) var<storage> words: array<u32>;
@vertex fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
  return vec4f(f32(corner & 1) * 4 - 1, f32(corner >> 1) * 4 - 1, 0, 1);
}
@fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
  let i = 3 * (u32(at.y) * ${WIDTH} + u32(at.x)) + vec3u(0, 1, 2);
  let bytes = (vec3u(words[i.x / 4], words[i.y / 4], words[i.z / 4]) >> (i % 4 * 8)) & vec3u(255);
  return vec4f(vec3f(bytes) / 255, 1);
}`;

/** Reads buffers without an `await`, bit for bit. */
export class CanvasReader {
  /**
   * A browser tells of errors only later, and meanwhile drops the commands at fault. So each command buffer hands
   * a token from one of these to the other. If it is there at a read, all of them have run.
   */
  private readonly hands: GPUBuffer[];
  private tools?: {
    pipeline: GPURenderPipeline;
    drawn: GPUCanvasContext;
    seen: OffscreenCanvasRenderingContext2D;
  };

  constructor(private readonly device: GPUDevice) {
    const usage = BUFFER.copySource | BUFFER.copyDestination;
    this.hands = [0, 1].map(() => device.createBuffer({ size: 4, usage }));
    device.queue.writeBuffer(this.hands[0], 0, Int32Array.of(TOKEN));
  }

  handOn(encoder: GPUCommandEncoder): void {
    const [to, from] = this.hands.reverse();
    encoder.copyBufferToBuffer(from, 0, to, 0, 4);
    encoder.clearBuffer(from);
  }

  /** Gives false if the device has failed. With no `words`, it only waits. */
  read(direct: Direct, buffer: number, words: Words): boolean {
    direct.force();
    let start = 0;
    do {
      const count = Math.min(words.length - start, MAX_WORDS);
      const pixels = this.draw(direct, buffer, start, count);
      if (!pixels) return false;
      const part = new Int32Array(words.buffer, words.byteOffset + 4 * start, count);
      if ((pixels[0] & 0xffffff) !== (TOKEN & 0xffffff)) return false;
      for (let i = 0, at = 4; i < count; i += 3, at += 4) {
        // A store past the end of a typed array does nothing.
        part[i] = (pixels[at] & 0xffffff) | (pixels[at + 1] << 24);
        part[i + 1] = ((pixels[at + 1] >> 8) & 0xffff) | (pixels[at + 2] << 16);
        part[i + 2] = ((pixels[at + 2] >> 16) & 0xff) | (pixels[at + 3] << 8);
      }
      start += count;
    } while (start < words.length);
    return true;
  }

  dispose(): void {
    for (const hand of this.hands) hand.destroy();
    this.tools?.drawn.unconfigure();
  }

  private draw(direct: Direct, buffer: number, start: number, count: number): Int32Array | undefined {
    const { device } = this;
    const { pipeline, drawn, seen } = (this.tools ??= this.makeTools());
    const pixels = 4 + 4 * Math.ceil(count / 3);
    const [width, height] = [Math.min(pixels, WIDTH), Math.ceil(pixels / WIDTH)];
    for (const { canvas } of [drawn, seen]) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    }
    const size = 3 * width * height;
    const staging = device.createBuffer({ size, usage: BUFFER.storage | BUFFER.copyDestination });
    direct.encode((encoder, bufferOf) => {
      encoder.copyBufferToBuffer(this.hands[0], 0, staging, 0, 4);
      if (count > 0) encoder.copyBufferToBuffer(bufferOf(buffer), 4 * start, staging, 12, 4 * count);
      const view = drawn.getCurrentTexture().createView();
      const pass = encoder.beginRenderPass({
        colorAttachments: [{ view, loadOp: 'clear', storeOp: 'store' }],
      });
      const entries = [{ binding: 0, resource: { buffer: staging } }];
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
      pass.draw(3);
      pass.end();
    });
    staging.destroy();
    try {
      // Taking the image leaves a blank canvas, so that an old picture is never taken for a new one.
      const image = (drawn.canvas as OffscreenCanvas).transferToImageBitmap();
      seen.clearRect(0, 0, width, height);
      seen.drawImage(image, 0, 0);
      image.close();
    } catch {
      return undefined;
    }
    return new Int32Array(seen.getImageData(0, 0, width, height).data.buffer);
  }

  private makeTools(): NonNullable<CanvasReader['tools']> {
    const { device } = this;
    const format = 'rgba8unorm';
    const module = device.createShaderModule({ code: DRAW });
    const drawn = new OffscreenCanvas(1, 1).getContext('webgpu') as unknown as GPUCanvasContext;
    drawn.configure({ device, format, alphaMode: 'premultiplied' });
    return {
      drawn,
      seen: new OffscreenCanvas(1, 1).getContext('2d', {
        willReadFrequently: true,
      }) as OffscreenCanvasRenderingContext2D,
      pipeline: device.createRenderPipeline({
        layout: 'auto',
        vertex: { module },
        fragment: { module, targets: [{ format }] },
      }),
    };
  }
}
