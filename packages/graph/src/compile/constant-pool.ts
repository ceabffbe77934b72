import { tidy } from '@isotensor/core';
import { CachedTensor } from '@isotensor/core/internal';
import { evaluate } from './evaluate';
import type { Term } from './shaped-program';

/** Past this, the pool forgets how its constants were made, and later traces no longer share them. */
const MAX_KEYS = 1 << 17;

interface Entry {
  readonly tensor: CachedTensor;
  users: number;
}

/** Some constants of a pool, which stay until they are released. */
export interface Lease {
  readonly tensors: ReadonlyMap<Term, CachedTensor>;
  release(): void;
}

/** The constants of all the traces of one function or model. What two of them work out alike is held once. */
export class ConstantPool {
  private readonly ids = new Map<string, number>();
  private readonly entries = new Map<number, Entry>();
  private lastId = 0;

  /** A number for the way in which a constant is made. */
  idOf(key: string): number {
    if (this.ids.size >= MAX_KEYS) this.ids.clear();
    if (!this.ids.has(key)) this.ids.set(key, ++this.lastId);
    return this.ids.get(key) as number;
  }

  /** Computes those of the terms that it does not hold yet. */
  lease(ids: ReadonlyMap<Term, number>): Lease {
    const { entries } = this;
    const missing = [
      ...new Map([...ids].filter(([, id]) => !entries.has(id)).map(([term, id]) => [id, term])),
    ];
    tidy(() => {
      evaluate(missing.map(([, term]) => term)).forEach((value, i) => {
        entries.set(missing[i][0], { tensor: new CachedTensor(value), users: 0 });
      });
    });
    const held = [...ids.values()];
    const entryOf = (id: number): Entry => entries.get(id) as Entry;
    for (const id of held) entryOf(id).users++;
    return {
      tensors: new Map([...ids].map(([term, id]) => [term, entryOf(id).tensor])),
      release() {
        for (const id of held.splice(0)) {
          if (--entryOf(id).users > 0) continue;
          entryOf(id).tensor.dispose();
          entries.delete(id);
        }
      },
    };
  }
}
