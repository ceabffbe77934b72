// Plans memory by liveness. On a GPU places are whole buffers, because a WebGPU dispatch may not read and write
// the same buffer. On the CPU they are parts of one block, where several small values can follow a large one.

/** A value of `size` elements that is needed from step `first` to step `last`, both included. */
export interface Lifetime {
  readonly size: number;
  readonly first: number;
  readonly last: number;
}

/** A buffer that values take turns in. */
export class Place {
  /** In the order of their turns. */
  readonly tenants: Lifetime[];
  readonly size: number;

  constructor(largest: Lifetime) {
    this.tenants = [largest];
    this.size = largest.size;
  }

  /** Where among the tenants a value would go, or -1 if it is too large or meets one of them. */
  turnFor({ size, first, last }: Lifetime): number {
    const { tenants } = this;
    if (size > this.size) return -1;
    let [low, high] = [0, tenants.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (tenants[middle].last < first) low = middle + 1;
      else high = middle;
    }
    return low === tenants.length || tenants[low].first > last ? low : -1;
  }
}

/**
 * Gives each temporary, the largest first, the smallest place that is free for it. The first places are those
 * of the results, in their order, and serve temporaries until the results are made.
 * @param unshared so many of the places after those get no second tenant.
 */
export function planPlaces(
  results: readonly Lifetime[],
  temporaries: readonly Lifetime[],
  unshared = 0,
): Place[] {
  const places = results.map((result) => new Place(result));
  for (const value of [...temporaries].sort((a, b) => b.size - a.size)) {
    let best: Place | undefined;
    for (let i = 0; i < places.length; i++) {
      if (i >= results.length && i < results.length + unshared) continue;
      const place = places[i];
      if ((!best || place.size < best.size) && place.turnFor(value) >= 0) best = place;
    }
    if (best) best.tenants.splice(best.turnFor(value), 0, value);
    else places.push(new Place(value));
  }
  return places;
}

/** A cache line, in elements. */
const ALIGNMENT = 16;

/** Lays places out in one block, each as low as those before it that are in use at the same time allow. */
export function planOffsets(places: readonly Place[]): { offsets: number[]; size: number } {
  /** In the order of their offsets. */
  const laid: (Lifetime & { offset: number })[] = [];
  let blockSize = 0;
  const offsets = places.map(({ tenants, size: needed }) => {
    const [{ first }, { last }] = [tenants[0], tenants[tenants.length - 1]];
    const size = Math.ceil(needed / ALIGNMENT) * ALIGNMENT;
    let offset = 0;
    for (const other of laid) {
      if (other.last < first || other.first > last) continue;
      if (offset + size <= other.offset) break;
      offset = Math.max(offset, other.offset + other.size);
    }
    laid.splice(laid.findLastIndex((other) => other.offset <= offset) + 1, 0, { first, last, size, offset });
    blockSize = Math.max(blockSize, offset + size);
    return offset;
  });
  return { offsets, size: blockSize };
}
