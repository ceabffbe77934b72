import { refuse } from './results';

// Shared by all kinds, so that a handle of one kind is never valid as another.
let lastHandle = 0x1000;

/** The live objects of one kind. */
export class Handles<T> extends Map<number, T> {
  constructor(private readonly kind: string) {
    super();
  }

  add(value: T): bigint {
    this.set(++lastHandle, value);
    return BigInt(lastHandle);
  }

  find(handle: number): T {
    return this.get(handle) ?? refuse('INVALID_HANDLE', `${handle} is not a live ${this.kind}`);
  }

  remove(handle: number): T {
    const value = this.find(handle);
    this.delete(handle);
    return value;
  }
}
