import { fail } from '@isotensor/core/backend';
import { BY_FETCH, BY_SAMPLING } from '../glsl/addressing';
import { bitsOf } from '../glsl/comparisons';
import { emitShader, HEADER_WORDS, type Shader } from '../glsl/emit';
import type { Dialect } from '../glsl/operations';
import type { Drawer } from '../texels/kernel';
import type { TexelSource } from '../texels/source';
import { type Program, Programs } from './programs';
import { Queue } from './queue';
import { Repacked } from './repacked';
import { State } from './state';
import { type Texture, Textures } from './textures';
import type { GL, Traits } from './traits';

/** A context, as a device that runs kernels on textures. */
export class Gpu implements Drawer<Texture> {
  readonly state: State;
  readonly queue: Queue;
  readonly programs: Programs;
  readonly textures: Textures;
  readonly repacked: Repacked;
  numDraws = 0;
  private readonly dialect: Dialect;
  private isDisposed = false;
  private layers: number | undefined;
  private readonly compiled = new WeakMap<TexelSource, { shader: Shader; program: Program }>();

  constructor(
    gl: GL,
    readonly traits: Traits,
    onLoss: (reason: string) => void,
  ) {
    const { isSoftware, cutsLoops, fetchesSlowly } = traits;
    // A processor that plays a GPU divides as IEEE 754 asks.
    this.dialect = {
      dividesExactly: isSoftware,
      cutsLoops,
      addressing: fetchesSlowly ? BY_SAMPLING : BY_FETCH,
    };
    this.state = new State(gl, traits);
    this.queue = new Queue(this.state);
    this.programs = new Programs(this.state, (program) => this.queue.push(() => program.dispose()));
    this.textures = new Textures(this.state, this.queue, traits, onLoss);
    this.repacked = new Repacked(this.textures);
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

  draw(
    source: TexelSource,
    target: Texture,
    fragments: number,
    buffers: readonly Texture[],
    args: readonly number[],
  ): void {
    const { shader, program } = this.compile(source);
    const inputs = shader.buffers.map((index) => buffers[index]);
    const numbers = [0, fragments, target.shift];
    for (const input of inputs) numbers.push(...this.dialect.addressing.valuesOf(input));
    for (const index of shader.args)
      numbers.push(source.arguments[index] === 'float32' ? bitsOf(args[index]) : args[index]);
    const words = new Int32Array((numbers.length + 3) & ~3);
    words.set(numbers);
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
    const { maxBuffers, maxWords } = this.traits;
    const shader = known?.shader ?? emitShader(source, this.dialect);
    const { buffers, args } = shader;
    if (buffers.length > maxBuffers)
      fail(
        `the kernel ${source.name} reads ${buffers.length} tensors, but this WebGL device allows ${maxBuffers}`,
      );
    if (HEADER_WORDS + buffers.length * this.dialect.addressing.words.length + args.length > maxWords)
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
