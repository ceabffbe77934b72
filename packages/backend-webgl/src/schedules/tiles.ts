// Register tiles. A fragment can write only one texel to a texture, and with so little to show for its fetches a
// product is slow. So a fragment sums a texel for each of several rows, and writes them to the layers of a
// scratch texture. A second, cheap draw puts them in order, and applies the epilogue.
import type { Tensor, TensorSpec } from '@isotensor/core';
import { bufferOf, sizeFromShape } from '@isotensor/core/backend';
import {
  type Activation,
  constant,
  type Epilogue,
  type Float,
  fold,
  type Int,
  int,
  Local,
  type Value,
} from '@isotensor/kernels';
import { activate } from '@isotensor/kernels/gpu';
import type { Texture } from '../gl/textures';
import { bitsOf } from '../glsl/comparisons';
import { texelByElement } from '../texels/by-element';
import { texelKernel } from '../texels/kernel';
import { coordinatesOf, laneOf, LANES, pick, type Texels, texelsFor } from '../texels/source';
import { drawn, type Keep, type Workshop } from './workshop';

export type SumType = 'float32' | 'int32';

/** An output of [groups, rows, columns]. A tile is `height` rows of one group, by four columns. */
export interface Tiling {
  readonly groups: number;
  readonly rows: number;
  readonly columns: number;
  readonly height: number;
  /** Into how many parts each sum is cut. Each has fragments of its own. */
  readonly parts: number;
}

/** The sizes of the fragments' grid [parts, groups, tiles, quads], but for the first. */
export function tileGrid({ groups, rows, columns, height }: Omit<Tiling, 'parts'>): number[] {
  return [groups, Math.ceil(rows / height), texelsFor(columns)];
}

/** No fragment takes more turns of a loop than this: drivers end long loops, and systems end long draws. */
const MAX_TURNS = 8192;
/** A GPU is kept busy by this many fragments, as long as each has some turns to take. */
const [ENOUGH_FRAGMENTS, MIN_TURNS] = [8192, 16];

/** How many of a sum's `steps`, of `turns` each, go into one part. */
export function stepsPerPart({ gpu }: Workshop, grid: readonly number[], steps: number, turns = 1): number {
  const wanted = gpu.traits.isSoftware ? 1 : Math.floor(ENOUGH_FRAGMENTS / sizeFromShape(grid));
  // The second draw adds the parts up in one loop, which should be no longer than theirs.
  const parts = Math.max(1, Math.min(wanted, Math.floor(Math.sqrt(steps * turns))));
  const shared = Math.max(Math.ceil(steps / parts), Math.ceil(MIN_TURNS / turns));
  return Math.max(1, Math.min(shared, Math.floor(MAX_TURNS / turns)));
}

export function heightFor({ gpu }: Workshop, rows: number): number {
  return rows > 2 ? gpu.maxLayers : 1;
}

export function zeroTile(type: SumType, height: number): Local[] {
  return Array.from({ length: height }, () => new Local(constant(type, 0), true));
}

/** Adds to each row of a tile the product of a texel of that row and four rows of the right operand. */
export function addProducts(tile: Local[], left: (row: number) => Value, right: (k: number) => Value): void {
  const { type } = tile[0] as Local<SumType>;
  const block = LANES.map((k) => right(k).bitsAs(type));
  tile.forEach((sums, row) => {
    const factors = left(row).bitsAs(type);
    sums.update((sum) =>
      LANES.reduce((partial, k) => block[k].mulAdd(laneOf(factors, k), partial as Value<SumType>), sum),
    );
  });
}

interface Assembly {
  type: SumType;
  height: number;
  activation: Activation;
  isInParts: boolean;
  /** Whether a row of the output is whole texels. */
  isAligned: boolean;
}

interface Sizes {
  /** Of the output. It has no axis for the groups if their tiles follow each other without a gap. */
  grid: readonly number[];
  tiles: number;
  quads: number;
  parts: number;
  partSize: number;
  /** The bits of the activation's numbers. */
  numbers: readonly number[];
}

type Operands = { sums: Texture } & Record<'bias' | 'residual' | 'slopes', Texture | undefined>;

type Read = (buffer: Texels<'float32'>) => Float;

const assembleTiles = texelKernel<Assembly, Operands, Sizes>(
  'assembleTiles',
  ({ mode, buffers, args }, fragment) => {
    const { type, height, activation } = mode;
    const { sums, bias, residual, slopes } = buffers;

    function totalsAt(at: readonly Int[], quad: Int): Value<SumType> {
      const [row, group = int(0)] = at.slice(0, -1).reverse();
      const first = group.mulAdd(args.tiles, row.shr(Math.log2(height))).mulAdd(args.quads, quad);
      const read = (index: Int): Value<SumType> =>
        (height > 1 ? sums.texelOfLayer(index, row.and(height - 1)) : sums.texel(index)).bitsAs(type);
      if (!mode.isInParts) return read(first);
      return fold({ from: 1, to: args.parts }, read(first), (sum, part) =>
        sum.add(read(part.mulAdd(args.partSize, first))),
      );
    }

    function finish(total: Value, ofChannel: Read, ofOutput: Read): Value {
      const numbers = slopes ? [ofChannel(slopes)] : args.numbers.map((bits) => bits.bitsAs('float32'));
      const biased = (bias ? total.add(ofChannel(bias)) : total) as Float;
      return activate(activation, residual ? biased.add(ofOutput(residual)) : biased, ...numbers);
    }

    if (mode.isAligned) {
      const at = coordinatesOf(fragment, args.grid.slice(1).with(-1, args.quads));
      const quad = at[at.length - 1];
      return [
        finish(
          totalsAt(at, quad),
          (buffer) => buffer.texel(quad),
          (buffer) => buffer.texel(fragment),
        ),
      ];
    }
    return [
      texelByElement<Value['type']>(fragment, args.grid, type, (at) => {
        const column = at[at.length - 1];
        const index = at.reduce((sum, coordinate, axis) => sum.mulAdd(args.grid[axis], coordinate));
        return finish(
          pick(totalsAt(at, column.shr(2)), column.and(3)),
          (buffer) => buffer.element(column),
          (buffer) => buffer.element(index),
        );
      }),
    ];
  },
);

/** `sumTiles` draws the fragments of [parts, ...tileGrid]. */
export function solveInTiles(
  shop: Workshop,
  keep: Keep,
  tiling: Tiling,
  { bias, residual, slopes, activation, numbers = [] }: Epilogue,
  output: TensorSpec,
  sumTiles: (target: Texture, fragments: number) => void,
): Tensor {
  const { groups, rows, columns, height, parts } = tiling;
  const [, tiles, quads] = tileGrid(tiling);
  const partSize = groups * tiles * quads;
  const isFinal = height * parts === 1 && columns % 4 === 0 && !bias && !residual && activation === 'linear';
  if (isFinal) return drawn(shop, output, (target) => sumTiles(target, partSize));
  const sums = keep(shop.gpu.textures.take(parts * partSize, height));
  sumTiles(sums, parts * partSize);

  const textureOf = (x: Tensor | undefined): Texture | undefined => x && shop.memoryOf(bufferOf(x));
  const grid = groups === 1 || rows % height === 0 ? [groups * rows, columns] : [groups, rows, columns];
  return drawn(shop, output, (target) =>
    assembleTiles(shop.gpu, target, texelsFor(sizeFromShape(grid)), {
      mode: {
        type: output.dtype as SumType,
        height,
        activation,
        isInParts: parts > 1,
        isAligned: columns % 4 === 0,
      },
      buffers: { sums, bias: textureOf(bias), residual: textureOf(residual), slopes: textureOf(slopes) },
      args: { grid, tiles, quads, parts, partSize, numbers: numbers.map(bitsOf) },
    }),
  );
}
