import { VERTEX_SHADER } from '../glsl/emit';
import type { State } from './state';

const MAX_PROGRAMS = 1024;

/** A shader on its way to the GPU. Nothing asks how it went until a draw needs it, since asking waits. */
export class Program {
  lastUse = 0;
  isEvicted = false;
  /** Why it cannot run, once `use` has found that out. */
  failure: string | undefined;
  words: WebGLUniformLocation | null = null;
  private readonly handle: WebGLProgram;
  private fragment: WebGLShader | null;

  constructor(
    private readonly state: State,
    private readonly parallel: KHR_parallel_shader_compile | null,
    vertex: WebGLShader,
    text: string,
    private readonly samplers: number,
  ) {
    const { gl } = state;
    this.handle = gl.createProgram();
    this.fragment = compile(state, gl.FRAGMENT_SHADER, text);
    gl.attachShader(this.handle, vertex);
    gl.attachShader(this.handle, this.fragment);
    gl.linkProgram(this.handle);
  }

  /** Whether `use` would not wait, as far as the browser can tell. */
  get isReady(): boolean {
    if (!this.fragment || !this.parallel) return true;
    return this.state.gl.getProgramParameter(this.handle, this.parallel.COMPLETION_STATUS_KHR) !== false;
  }

  use(): void {
    if (this.fragment) this.settle(this.fragment);
    if (!this.failure) this.state.set(this.state.program, this.handle);
  }

  dispose(): void {
    this.state.gl.deleteProgram(this.handle);
    if (this.fragment) this.state.gl.deleteShader(this.fragment);
  }

  private settle(fragment: WebGLShader): void {
    const { state, handle } = this;
    const { gl } = state;
    if (gl.getProgramParameter(handle, gl.LINK_STATUS)) {
      state.set(state.program, handle);
      this.words = gl.getUniformLocation(handle, 'words[0]');
      for (let unit = 1; unit < this.samplers; unit++)
        gl.uniform1i(gl.getUniformLocation(handle, `buffer${unit}`), unit);
    } else {
      this.failure = gl.getShaderInfoLog(fragment) || gl.getProgramInfoLog(handle) || 'it gave no reason';
    }
    gl.deleteShader(fragment);
    this.fragment = null;
  }
}

function compile({ gl }: State, kind: number, text: string): WebGLShader {
  const shader = gl.createShader(kind) as WebGLShader;
  gl.shaderSource(shader, text);
  gl.compileShader(shader);
  return shader;
}

/** One program for each text, and no more than a fixed number of them. */
export class Programs {
  numCompiled = 0;
  private readonly byText = new Map<string, Program>();
  private readonly parallel: KHR_parallel_shader_compile | null;
  private vertex: WebGLShader | undefined;

  /** `retire` disposes of a program, once the draws that wait for it have run. */
  constructor(
    private readonly state: State,
    private readonly retire: (program: Program) => void,
  ) {
    this.parallel = state.gl.getExtension('KHR_parallel_shader_compile');
  }

  get(text: string, samplers: number): Program {
    let program = this.byText.get(text);
    if (program) return program;
    if (this.byText.size >= MAX_PROGRAMS) this.evictStalest();
    this.vertex ??= compile(this.state, this.state.gl.VERTEX_SHADER, VERTEX_SHADER);
    this.byText.set(text, (program = new Program(this.state, this.parallel, this.vertex, text, samplers)));
    this.numCompiled++;
    return program;
  }

  dispose(): void {
    for (const program of this.byText.values()) program.dispose();
    if (this.vertex) this.state.gl.deleteShader(this.vertex);
  }

  private evictStalest(): void {
    const [text, program] = [...this.byText].reduce((a, b) => (b[1].lastUse < a[1].lastUse ? b : a));
    this.byText.delete(text);
    program.isEvicted = true;
    this.retire(program);
  }
}
