// Plans memory by liveness. Places are whole buffers, not offsets in one, because a WebGPU dispatch may not
// read and write the same buffer.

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
 */
export function planPlaces(results: readonly Lifetime[], temporaries: readonly Lifetime[]): Place[] {
  const places = results.map((result) => new Place(result));
  for (const value of [...temporaries].sort((a, b) => b.size - a.size)) {
    let best: Place | undefined;
    for (const place of places) {
      if ((!best || place.size < best.size) && place.turnFor(value) >= 0) best = place;
    }
    if (best) best.tenants.splice(best.turnFor(value), 0, value);
    else places.push(new Place(value));
  }
  return places;
}
