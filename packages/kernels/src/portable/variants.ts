import type { KernelSource } from '../language';

type Key = string | number | boolean | undefined;

/** One step into a trie. Walking it finds a kernel's code without building a string. */
export class Variant {
  source: KernelSource | undefined = undefined;
  private readonly children = new Map<Key, Variant>();

  with(key: Key): Variant {
    let child = this.children.get(key);
    if (!child) this.children.set(key, (child = new Variant()));
    return child;
  }
}

const MAX_VARIANTS = 256;

/** The traced forms of one kernel. It starts afresh when it is full. */
export class Variants {
  root = new Variant();
  private count = 0;

  remember(variant: Variant, source: KernelSource): KernelSource {
    if (++this.count > MAX_VARIANTS) [this.root, this.count] = [new Variant(), 0];
    return (variant.source = source);
  }
}
