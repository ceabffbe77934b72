import type { Texture, Textures } from './textures';

/** The copies of weights in other layouts, each kept until its original changes or memory runs out. */
export class Repacked {
  private readonly copies = new Map<Texture, { key: string; texture: Texture }>();

  constructor(private readonly textures: Textures) {}

  get bytes(): number {
    return [...this.copies.values()].reduce((sum, { texture }) => sum + texture.bytes, 0);
  }

  /** The copy of this layout, held for the caller too. */
  find(original: Texture, key: string): Texture | undefined {
    const known = this.copies.get(original);
    if (known?.key !== key) return undefined;
    known.texture.holders++;
    return known.texture;
  }

  add(original: Texture, key: string, texture: Texture): void {
    this.drop(original);
    texture.holders++;
    this.copies.set(original, { key, texture });
  }

  drop(original: Texture): void {
    const known = this.copies.get(original);
    if (known && this.copies.delete(original)) this.textures.give(known.texture);
  }

  clear(): void {
    for (const original of this.copies.keys()) this.drop(original);
  }
}
