import { fail } from '@isotensor/core/backend';
import type { WorkgroupSource } from '@isotensor/kernels/gpu';
import type { Batch } from './batch';
import { type Commands, RING } from './device/commands';
import { emitWgsl, HEADER_WORDS } from './wgsl/emit';

const MAX_ARGUMENTS = RING.windowBytes / 4 - HEADER_WORDS;

interface Shader {
  /** 0 once the device has forgotten it. */
  id: number;
  lastUse: number;
}

/** The shaders that a device holds. Variants with the same text share one. */
export class Shaders {
  /** How many have been compiled. */
  count = 0;
  /** How often some have been forgotten. */
  purges = 0;
  private uses = 0;
  private readonly bySource = new WeakMap<WorkgroupSource, Shader>();
  private readonly byCode = new Map<string, Shader>();

  constructor(
    private readonly commands: Commands,
    private readonly batch: Batch,
    private readonly capacity = 1024,
  ) {}

  idOf(source: WorkgroupSource): number {
    let shader = this.bySource.get(source);
    if (!shader?.id) this.bySource.set(source, (shader = this.findOrCompile(source)));
    shader.lastUse = this.uses++;
    return shader.id;
  }

  private findOrCompile(source: WorkgroupSource): Shader {
    const { name, buffers, arguments: types } = source;
    if (types.length > MAX_ARGUMENTS)
      fail(`the kernel '${name}' has ${types.length} arguments, but WebGPU takes ${MAX_ARGUMENTS}`);
    const code = emitWgsl(source);
    let shader = this.byCode.get(code);
    if (!shader) {
      if (this.byCode.size >= this.capacity) this.forgetOldest();
      this.byCode.set(code, (shader = { id: ++this.count, lastUse: 0 }));
      const access = buffers.map((buffer) => (buffer.access === 'read' ? 'r' : 'w')).join('');
      this.commands.compile(shader.id, name, code, access);
    }
    return shader;
  }

  /** A quarter goes at once, so that sorting is rare. */
  private forgetOldest(): void {
    this.batch.flush();
    this.purges++;
    const byAge = [...this.byCode].sort(([, a], [, b]) => a.lastUse - b.lastUse);
    for (const [code, shader] of byAge.slice(0, Math.ceil(this.capacity / 4))) {
      this.byCode.delete(code);
      this.commands.forget(shader.id);
      shader.id = 0;
    }
  }
}
