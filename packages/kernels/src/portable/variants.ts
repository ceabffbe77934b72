/** One step into a trie. Walking it finds a kernel's code without building a string. */
export class Variant<Code> {
  code: Code | undefined = undefined;
  private readonly children = new Map<unknown, Variant<Code>>();

  with(key: unknown): Variant<Code> {
    let child = this.children.get(key);
    if (!child) this.children.set(key, (child = new Variant()));
    return child;
  }
}

const MAX_VARIANTS = 256;

/** The traced forms of one kernel. It starts afresh when it is full. */
export class Variants<Code> {
  root = new Variant<Code>();
  private count = 0;

  remember(variant: Variant<Code>, code: Code): Code {
    if (++this.count > MAX_VARIANTS) [this.root, this.count] = [new Variant(), 0];
    return (variant.code = code);
  }
}
