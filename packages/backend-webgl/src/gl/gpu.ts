import { fail } from '@isotensor/core/backend';
import { emitShader, HEADER_WORDS, type Shader } from '../glsl/emit';
import type { TexelSource } from '../texels/source';
import { type Program, Programs } from './programs';
import { Queue } from './queue';
import { State } from './state';
import { type Texture, Textures } from './textures';
import type { GL, Traits } from './traits';

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** A context, as a device that runs kernels on textures. */
export class Gpu {
  readonly state: State;
  readonly queue: Queue;
  readonly programs: Programs;
  readonly textures: Textures;
  numDraws = 0;
  private isDisposed = false;
  private layers: number | undefined;
  private readonly compiled = new WeakMap<TexelSource, { shader: Shader; program: Program }>();

  constructor(
    gl: GL,
    readonly traits: Traits,
    onLoss: (reason: string) => void,
  ) {
    this.state = new State(gl, traits);
    this.queue = new Queue(this.state);
    this.programs = new Programs(this.state, (program) => this.queue.push(() => program.dispose()));
    this.textures = new Textures(this.state, this.queue, traits, onLoss);
  }

  get isGone(): boolean {
    return this.isDisposed || this.state.gl.isContextLost();
  }

  /** How many texels a fragment should write at most. More than four would crowd a real GPU's registers. */
  get maxLayers(): number {
    // headless-gl's `drawBuffers` garbles its list.
    if (this.traits.isHeadless) return 1;
    const wanted = this.traits.isSoftware ? [8, 4, 2] : [4, 2];
    return (this.layers ??= wanted.find((count) => this.textures.canDraw(count)) ?? 1);
  }

  /** Runs a kernel for the first `fragments` texels of `target`. */
  draw(
    source: TexelSource,
    target: Texture,
    fragments: number,
    buffers: readonly Texture[],
    args: readonly number[],
  ): void {
    const { shader, program } = this.compile(source);
    const inputs = shader.buffers.map((index) => buffers[index]);
    const words = new Int32Array((HEADER_WORDS + inputs.length + shader.args.length + 3) & ~3);
    let next = 1;
    words[next++] = fragments;
    words[next++] = target.shift;
    for (const input of inputs) words[next++] = input.shift;
    for (const index of shader.args) {
      float[0] = args[index];
      words[next++] = source.arguments[index] === 'float32' ? floatBits[0] : args[index];
    }
    program.lastUse = ++this.numDraws;
    this.queue.push(() => this.execute(source.name, program, target, fragments, inputs, words), program);
    target.lastUse = this.queue.numPushed;
    for (const input of inputs) input.lastUse = target.lastUse;
  }

  dispose(): void {
    if (this.isDisposed) return;
    this.queue.flush();
    this.isDisposed = true;
    this.textures.dispose();
    this.programs.dispose();
    this.state.dispose();
  }

  private compile(source: TexelSource): { shader: Shader; program: Program } {
    const known = this.compiled.get(source);
    if (known && !known.program.isEvicted) return known;
    const { isSoftware, cutsLoops, maxBuffers, maxWords } = this.traits;
    // A processor that plays a GPU divides as IEEE 754 asks.
    const shader = known?.shader ?? emitShader(source, { dividesExactly: isSoftware, cutsLoops });
    const { buffers, args } = shader;
    if (buffers.length > maxBuffers)
      fail(
        `the kernel ${source.name} reads ${buffers.length} tensors, but this WebGL device allows ${maxBuffers}`,
      );
    if (HEADER_WORDS + buffers.length + args.length > maxWords)
      fail(
        `the kernel ${source.name} has ${args.length} numbers as arguments, too many for this WebGL device`,
      );
    const entry = { shader, program: this.programs.get(shader.text, buffers.length) };
    this.compiled.set(source, entry);
    return entry;
  }

  private execute(
    name: string,
    program: Program,
    target: Texture,
    fragments: number,
    inputs: readonly Texture[],
    words: Int32Array,
  ): void {
    const { state } = this;
    program.use();
    target.failure = program.failure
      ? `the driver did not compile the kernel ${name}: ${program.failure}`
      : inputs.find(({ failure }) => failure)?.failure;
    if (target.failure) return;
    state.set(state.drawTarget, this.textures.framebufferOf(target));
    state.set(state.viewport, [0, 0, Math.min(fragments, target.width), Math.ceil(fragments / target.width)]);
    inputs.forEach(({ handle, layers, sampler }, unit) =>
      state.bindTexture(unit, handle, layers > 1, sampler),
    );
    state.gl.uniform4iv(program.words, words);
    state.gl.drawArrays(state.gl.TRIANGLES, 0, 3);
  }
}
