import { usage } from './storage';
import { storageOf, Tensor } from './tensor';

/**
 * A tensor that a cache holds, such as a folded weight. No scope disposes it, and it is left out of the counts
 * by which a program looks for its own leaks.
 */
export class CachedTensor extends Tensor {
  /** Shares the values of `source`. */
  constructor(source: Tensor) {
    super(storageOf(source), source.shape);
    usage.numTensors--;
    storageOf(this).cachedReferences++;
  }

  /** Counts its buffer under `numBytesCached`, if only caches use that. */
  claimBuffer(): void {
    const storage = storageOf(this);
    if (storage.isCached || storage.references > storage.cachedReferences) return;
    storage.isCached = true;
    storage.uncount();
    usage.numBytesCached += storage.bytes;
  }

  override dispose(): void {
    if (this.isDisposed) return;
    usage.numTensors++;
    storageOf(this).cachedReferences--;
    super.dispose();
  }
}
