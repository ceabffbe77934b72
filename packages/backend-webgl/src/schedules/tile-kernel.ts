// From tiles of sums to the output, through the epilogue. Tiles of one whole texel need no second draw.
import type { Tensor } from '@isotensor/core';
import { bufferOf, sizeFromShape } from '@isotensor/core/backend';
import {
  type Activation,
  type Epilogue,
  type Float,
  fold,
  type Int,
  int,
  math,
  type Value,
} from '@isotensor/kernels';
import { biased } from '@isotensor/kernels/gpu';
import { bitsOf } from '../glsl/comparisons';
import type { Job, Surface } from '../job';
import { texelByElement } from '../texels/by-element';
import { type Given, type Numbers, type Seen, texelKernel } from '../texels/kernel';
import { coordinatesOf, pick, type Texels, texelsFor } from '../texels/source';
import { type SumType, tileGrid, type Tiling } from './tiles';

type Addend = 'bias' | 'scale' | 'residual' | 'slopes';
type Read = (buffer: Texels<'float32'>) => Float;

interface Ending {
  quads: number;
  /** The bits of the activation's numbers. */
  numbers: readonly number[];
}

type SeenEnding = Seen<{ activation: Activation }, never, Ending, Addend>;

function finish({ mode, buffers, args }: SeenEnding, total: Value, ofChannel: Read, ofOutput: Read): Value {
  const { bias, scale, residual, slopes } = buffers;
  const numbers = slopes ? [ofChannel(slopes)] : args.numbers.map((bits) => bits.bitsAs('float32'));
  const x = biased(
    total as Float,
    scale && ofChannel(scale),
    bias && ofChannel(bias),
    residual && ofOutput(residual),
  );
  return math.activate(mode.activation, x, ...numbers);
}

const finishTexel = (ending: SeenEnding, total: Value, fragment: Int, quad: Int): Value =>
  finish(
    ending,
    total,
    (buffer) => buffer.texel(quad),
    (buffer) => buffer.texel(fragment),
  );

interface Assembly {
  type: SumType;
  height: number;
  activation: Activation;
  isInParts: boolean;
  /** Whether a row of the output is whole texels. */
  isAligned: boolean;
}

interface Sizes extends Ending {
  /** Of the output. It has no axis for the groups if their tiles follow each other without a gap. */
  grid: readonly number[];
  tiles: number;
  parts: number;
  partSize: number;
}

const assembleTiles = texelKernel<Assembly, 'sums', Sizes, Addend>('assembleTiles', (seen, fragment) => {
  const { mode, args, buffers } = seen;
  const { type, height } = mode;

  function totalsAt(at: readonly Int[], quad: Int): Value<SumType> {
    const [row, group = int(0)] = at.slice(0, -1).reverse();
    const first = group.mulAdd(args.tiles, row.shr(Math.log2(height))).mulAdd(args.quads, quad);
    const read = (index: Int): Value<SumType> =>
      (height > 1 ? buffers.sums.texelOfLayer(index, row.and(height - 1)) : buffers.sums.texel(index)).bitsAs(
        type,
      );
    if (!mode.isInParts) return read(first);
    return fold({ from: 1, to: args.parts }, read(first), (sum, part) =>
      sum.add(read(part.mulAdd(args.partSize, first))),
    );
  }

  if (mode.isAligned) {
    const at = coordinatesOf(fragment, args.grid.slice(1).with(-1, args.quads));
    const quad = at[at.length - 1];
    return [finishTexel(seen, totalsAt(at, quad), fragment, quad)];
  }
  return [
    texelByElement<Value['type']>(fragment, args.grid, type, (at) => {
      const column = at[at.length - 1];
      const index = at.reduce((sum, coordinate, axis) => sum.mulAdd(args.grid[axis], coordinate));
      const total = pick(totalsAt(at, column.shr(2)), column.and(3));
      return finish(
        seen,
        total,
        (buffer) => buffer.element(column),
        (buffer) => buffer.element(index),
      );
    }),
  ];
});

export type TileKernel<M, B extends string, A> = (
  job: Job,
  tiling: Tiling,
  epilogue: Epilogue,
  given: Given<M, Record<B, Surface>, A>,
) => void;

/** A kernel whose fragments are [parts, ...tileGrid], and give a tile each. It draws the job's result. */
export function tileKernel<M extends object, B extends string, A extends Numbers<A>>(
  name: string,
  body: (seen: Seen<M, B, A & Ending>, fragment: Int) => Value[],
): TileKernel<M, B, A> {
  const sumTiles = texelKernel<{ activation: Activation }, never, Ending, Addend>(name, (seen, fragment) => {
    const tile = body(seen as unknown as Seen<M, B, A & Ending>, fragment);
    return tile.length > 1
      ? tile
      : [finishTexel(seen, tile[0], fragment, coordinatesOf(fragment, [seen.args.quads])[1])];
  });

  return (job, tiling, epilogue, { mode, buffers, args }) => {
    const { type, groups, rows, columns, height, parts } = tiling;
    const [, tiles, quads] = tileGrid(tiling);
    const [partSize, isAligned] = [groups * tiles * quads, columns % 4 === 0];
    const isFinal = height * parts === 1 && isAligned;
    const bind = (x?: Tensor): Surface | undefined => x && job.bind(bufferOf(x));
    const endingOf = ({
      activation,
      bias,
      scale,
      residual,
      slopes,
      numbers = [],
    }: Epilogue): Given<{ activation: Activation }, Record<Addend, Surface | undefined>, Ending> => ({
      mode: { activation },
      buffers: { bias: bind(bias), scale: bind(scale), residual: bind(residual), slopes: bind(slopes) },
      args: { quads, numbers: numbers.map(bitsOf) },
    });

    const sums = isFinal ? job.result : { texels: parts * partSize, layers: height };
    const first = endingOf(isFinal ? epilogue : { activation: 'linear' });
    sumTiles<Surface>(job, sums, parts * partSize, {
      mode: { ...mode, ...first.mode },
      buffers: { ...buffers, ...first.buffers },
      args: { ...args, ...first.args },
    });
    if (isFinal) return;

    const last = endingOf(epilogue);
    const grid = groups === 1 || rows % height === 0 ? [groups * rows, columns] : [groups, rows, columns];
    assembleTiles(job, job.result, texelsFor(sizeFromShape(grid)), {
      mode: { type, height, isInParts: parts > 1, isAligned, ...last.mode },
      buffers: { sums, ...last.buffers },
      args: { grid, tiles, parts, partSize, ...last.args },
    });
  };
}
