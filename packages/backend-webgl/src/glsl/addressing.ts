// From the index of a texel to its place in a texture. That is a power of two wide, so it takes no division.
import { bitsOf } from './comparisons';

interface Extent {
  readonly width: number;
  readonly height: number;
  readonly shift: number;
}

/** A way to read the sampler `buffer0`, `buffer1`… with the help of some words that describe its texture. */
export interface Addressing {
  /** Their names, to which the sampler's number is added. */
  readonly words: readonly string[];
  valuesOf(texture: Extent): number[];
  read(unit: number, index: string, layer?: string): string;
}

export const BY_FETCH: Addressing = {
  words: ['mask', 'shift'],
  valuesOf: ({ width, shift }) => [width - 1, shift],
  read(unit, index, layer) {
    const place = `${index} & mask${unit}, ${index} >> shift${unit}`;
    return `texelFetch(buffer${unit}, ${layer ? `ivec3(${place}, ${layer})` : `ivec2(${place})`}, 0)`;
  },
};

/** Samples the middle of the texel, which leaves half a texel for rounding errors. */
export const BY_SAMPLING: Addressing = {
  words: ['mask', 'middle', 'perColumn', 'perTexel'],
  valuesOf: ({ width, height }) => [width - 1, width / 2, bitsOf(1 / width), bitsOf(1 / (width * height))],
  read(unit, index, layer) {
    const x = `(float(int(${index} & mask${unit})) + 0.5) * F(perColumn${unit})`;
    const y = `float(int((${index} & ~mask${unit}) | middle${unit})) * F(perTexel${unit})`;
    return `texture(buffer${unit}, ${layer ? `vec3(${x}, ${y}, float(int(${layer})))` : `vec2(${x}, ${y})`})`;
  },
};
