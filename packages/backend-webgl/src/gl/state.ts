import type { GL, Traits } from './traits';

/** One piece of a context's state. */
export interface Setting<T = unknown> {
  read(): T;
  write(value: T): void;
}

type Rectangle = readonly [x: number, y: number, width: number, height: number];

/**
 * All changes to a context's state. While the context is ours alone, it skips those that change nothing. Once
 * the app has it too, each stretch of our work starts by trusting nothing, and ends by putting everything back.
 */
export class State {
  isShared = false;
  readonly program = this.binding<WebGLProgram>('CURRENT_PROGRAM', (gl, value) => gl.useProgram(value));
  readonly drawTarget = this.binding<WebGLFramebuffer>('DRAW_FRAMEBUFFER_BINDING', (gl, value) =>
    gl.bindFramebuffer(gl.DRAW_FRAMEBUFFER, value),
  );
  readonly readTarget = this.binding<WebGLFramebuffer>('READ_FRAMEBUFFER_BINDING', (gl, value) =>
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, value),
  );
  readonly packBuffer = this.binding<WebGLBuffer>('PIXEL_PACK_BUFFER_BINDING', (gl, value) =>
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, value),
  );
  readonly premultiplies = this.pixelStore('UNPACK_PREMULTIPLY_ALPHA_WEBGL');
  readonly viewport: Setting<Rectangle> = {
    read: () => this.gl.getParameter(this.gl.VIEWPORT),
    write: ([x, y, width, height]) => this.gl.viewport(x, y, width, height),
  };

  private readonly activeUnit: Setting<number> = {
    read: () => this.gl.getParameter(this.gl.ACTIVE_TEXTURE),
    write: (unit) => this.gl.activeTexture(unit),
  };
  private readonly units: Record<'plain' | 'layered' | 'sampler', Setting<object | null>>[] = [];
  private readonly known = new Map<Setting, unknown>();
  private readonly vertexArray: WebGLVertexArrayObject | null;
  private readonly assumptions: [Setting, unknown][];
  private undo: [Setting, unknown][] | undefined;

  constructor(
    readonly gl: GL,
    traits: Traits,
  ) {
    // headless-gl cannot tell which vertex array is bound. Any will do, since the vertex shader reads none.
    this.vertexArray = traits.isHeadless ? null : gl.createVertexArray();
    this.assumptions = this.listAssumptions();
  }

  set<T>(setting: Setting<T>, value: T): void {
    if (this.known.get(setting) === value) return;
    if (this.undo && !this.known.has(setting)) this.undo.push([setting, setting.read()]);
    setting.write(value);
    this.known.set(setting, value);
  }

  /** For a shader to read. */
  bindTexture(unit: number, texture: WebGLTexture, isLayered: boolean, sampler?: WebGLSampler): void {
    const settings = (this.units[unit] ??= this.settingsOf(this.gl.TEXTURE0 + unit));
    this.set(isLayered ? settings.layered : settings.plain, texture);
    this.set(settings.sampler, sampler ?? null);
  }

  /** Binds a texture for the calls that change one, and gives the target to name in them. */
  editTexture(texture: WebGLTexture, isLayered = false): number {
    this.bindTexture(0, texture, isLayered);
    this.set(this.activeUnit, this.gl.TEXTURE0);
    return isLayered ? this.gl.TEXTURE_2D_ARRAY : this.gl.TEXTURE_2D;
  }

  /** Everything that touches the state runs in here. */
  during<T>(work: () => T): T {
    if (!this.isShared || this.undo) return work();
    const undo: [Setting, unknown][] = (this.undo = []);
    this.known.clear();
    try {
      this.set(this.activeUnit, this.gl.TEXTURE0);
      for (const [setting, value] of this.assumptions) this.set(setting, value);
      return work();
    } finally {
      // A lost context has no state, and has answered with nulls.
      if (!this.gl.isContextLost()) for (const [setting, value] of undo.reverse()) this.set(setting, value);
      this.undo = undefined;
    }
  }

  dispose(): void {
    if (this.vertexArray) this.gl.deleteVertexArray(this.vertexArray);
  }

  private binding<T>(name: keyof GL, bind: (gl: GL, value: T | null) => void): Setting<T | null> {
    return {
      read: () => {
        // headless-gl gives some bindings as numbers, which it does not take back.
        const value = this.gl.getParameter(this.gl[name] as number);
        return typeof value === 'number' ? null : value;
      },
      write: (value) => bind(this.gl, value),
    };
  }

  private pixelStore(name: keyof GL): Setting<number> {
    return {
      read: () => Number(this.gl.getParameter(this.gl[name] as number)),
      write: (value) => this.gl.pixelStorei(this.gl[name] as number, value),
    };
  }

  private settingsOf(unit: number): State['units'][number] {
    const ofUnit = (setting: Setting<object | null>): Setting<object | null> => ({
      read: () => (this.set(this.activeUnit, unit), setting.read()),
      write: (value) => (this.set(this.activeUnit, unit), setting.write(value)),
    });
    return {
      plain: ofUnit(this.binding('TEXTURE_BINDING_2D', (gl, value) => gl.bindTexture(gl.TEXTURE_2D, value))),
      layered: ofUnit(
        this.binding('TEXTURE_BINDING_2D_ARRAY', (gl, value) => gl.bindTexture(gl.TEXTURE_2D_ARRAY, value)),
      ),
      sampler: ofUnit(
        this.binding('SAMPLER_BINDING', (gl, value) => gl.bindSampler(unit - gl.TEXTURE0, value)),
      ),
    };
  }

  /** What our draws and transfers take for granted. A new context starts so. */
  private listAssumptions(): [Setting, unknown][] {
    const { gl } = this;
    const switches = [gl.BLEND, gl.CULL_FACE, gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD];
    const zeros = [
      'UNPACK_FLIP_Y_WEBGL',
      'UNPACK_ROW_LENGTH',
      'UNPACK_SKIP_ROWS',
      'UNPACK_SKIP_PIXELS',
      'PACK_ROW_LENGTH',
      'PACK_SKIP_ROWS',
      'PACK_SKIP_PIXELS',
    ] as const;
    const capability = (name: number): Setting<boolean> => ({
      read: () => gl.isEnabled(name),
      write: (isOn) => (isOn ? gl.enable(name) : gl.disable(name)),
    });
    const colorMask: Setting<boolean[]> = {
      read: () => gl.getParameter(gl.COLOR_WRITEMASK),
      write: ([red, green, blue, alpha]) => gl.colorMask(red, green, blue, alpha),
    };
    const assumptions: [Setting, unknown][] = [
      ...switches.map((name): [Setting, boolean] => [capability(name), false]),
      ...zeros.map((name): [Setting, number] => [this.pixelStore(name), 0]),
      [this.premultiplies, 0],
      [this.pixelStore('UNPACK_COLORSPACE_CONVERSION_WEBGL'), gl.BROWSER_DEFAULT_WEBGL],
      [colorMask, [true, true, true, true]],
    ];
    if (!this.vertexArray) return assumptions;
    return [
      ...assumptions,
      [this.packBuffer, null],
      [
        this.binding<WebGLBuffer>('PIXEL_UNPACK_BUFFER_BINDING', (_, value) =>
          gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, value),
        ),
        null,
      ],
      [
        this.binding<WebGLVertexArrayObject>('VERTEX_ARRAY_BINDING', (_, value) => gl.bindVertexArray(value)),
        this.vertexArray,
      ],
    ];
  }
}
