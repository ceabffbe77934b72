import { Resource, type SteadyState } from '@isotensor/graph';

/** What handles stand for. It may change, and all its handles see that. */
export interface Contents extends SteadyState {
  /** Called when the last handle is gone. */
  dispose(): void;
}

type Kind<T> = { new (...args: never[]): T; readonly description: string };

/** A counted reference to a variable, a table or a tensor array. */
export class Handle extends Resource {
  // Private to JavaScript too, so that no scope searches the contents for tensors.
  #shared: { readonly contents: Contents; handles: number } | undefined;

  private constructor(shared: { readonly contents: Contents; handles: number }) {
    super();
    this.#shared = shared;
    shared.handles++;
  }

  static on(contents: Contents): Handle {
    return new Handle({ contents, handles: 0 });
  }

  /** Checks that an op's input is a handle on the right kind of thing. */
  static open<T>(value: unknown, kind: Kind<T>): T {
    const contents = value instanceof Handle ? value.#shared?.contents : undefined;
    if (contents instanceof kind) return contents;
    throw new Error(`expected the handle of ${kind.description}`);
  }

  override get state(): SteadyState | undefined {
    return this.#shared?.contents;
  }

  clone(): Handle {
    if (!this.#shared) throw new Error('the handle is disposed');
    return new Handle(this.#shared);
  }

  dispose(): void {
    const shared = this.#shared;
    this.#shared = undefined;
    if (shared && --shared.handles === 0) shared.contents.dispose();
  }
}
