import type { DataId } from '@isotensor/core';
import type { Gpu } from './gl/gpu';
import type { Texture } from './gl/textures';
import type { Drawer } from './texels/kernel';
import type { TexelSource } from './texels/source';

/** A texture that a job holds only while it runs. */
interface Scratch {
  readonly texels: number;
  readonly layers: number;
  /** If given, it is a copy of its draw's only input, and is kept for the next job that wants this layout. */
  readonly layout?: string;
}

/** What a draw reads or writes: scratch, or one of the job's buffers by its number. */
export type Surface = Scratch | number;

interface Draw {
  readonly source: TexelSource;
  readonly target: Surface;
  readonly fragments: number;
  readonly inputs: readonly Surface[];
  readonly args: readonly number[];
}

/** The draws that make one tensor. It names no texture, so a replay can run it again on others. */
export class Job implements Drawer<Surface> {
  /** The first is its result. */
  readonly buffers: DataId[] = [];
  readonly result: Surface = 0;
  private readonly draws: Draw[] = [];

  constructor(
    readonly gpu: Gpu,
    result: DataId,
  ) {
    this.bind(result);
  }

  bind(dataId: DataId): Surface {
    return this.buffers.push(dataId) - 1;
  }

  draw(
    source: TexelSource,
    target: Surface,
    fragments: number,
    inputs: readonly Surface[],
    args: readonly number[],
  ): void {
    this.draws.push({ source, target, fragments, inputs, args });
  }

  /** @param textures those of its buffers. */
  run(textures: readonly Texture[]): void {
    const { gpu } = this;
    const held = new Map<Scratch, Texture>();
    const textureOf = (surface: Surface): Texture =>
      typeof surface === 'number' ? textures[surface] : (held.get(surface) as Texture);
    // A replay writes to one texture many times without giving it back.
    gpu.repacked.drop(textures[0]);
    try {
      for (const draw of this.draws) {
        const { source, target, fragments, args } = draw;
        const inputs = draw.inputs.map(textureOf);
        const layout = typeof target === 'number' ? undefined : target.layout;
        const known = layout ? gpu.repacked.find(inputs[0], layout) : undefined;
        if (typeof target !== 'number')
          held.set(target, known ?? gpu.textures.take(target.texels, target.layers));
        if (known) continue;
        gpu.draw(source, textureOf(target), fragments, inputs, args);
        if (layout) gpu.repacked.add(inputs[0], layout, textureOf(target));
      }
    } finally {
      for (const texture of held.values()) gpu.textures.give(texture);
    }
  }
}
