import type { Tensor, TensorSpec } from '@isotensor/core';
import { MAX_OPERANDS } from '@isotensor/core/internal';
import { bool, inRange, local, type Value, when } from '../../language';
import { param, portable, viewOf } from '../../portable';
import { type Problems, scheduled } from '../../schedules';

type Assembly = Problems['assemble'];
type Piece = Assembly['pieces'][number];

const layPieces = portable(
  'assemble',
  {
    sources: param.list(param.tensor),
    origins: param.list(param.ints),
    floatFill: param.float,
    intFill: param.int,
  },
  ({ sources, origins, floatFill, intFill }, { at, dtype }) => {
    const element = local<Value['type']>(dtype === 'float32' ? floatFill : intFill.to(dtype));
    sources.forEach((source, i) => {
      const index = at.map((coordinate, axis) => coordinate.sub(origins[i][axis]));
      const isInside = index.reduce(
        (all, one, axis) => all.and(inRange(one, source.shape[axis])),
        bool(true),
      );
      when(isInside, () => element.set(source.at(...index)));
    });
    return element.get();
  },
);

/** Neighbouring pieces as one, in the smallest box that holds them. */
function fused(pieces: readonly Piece[], fill: number): Piece {
  const origin = pieces[0].origin.map((_, axis) => Math.min(...pieces.map((piece) => piece.origin[axis])));
  const moved = pieces.map((piece) => ({
    ...piece,
    origin: piece.origin.map((start, axis) => start - origin[axis]),
  }));
  const grid = origin.map((_, axis) =>
    Math.max(...moved.map((piece) => piece.origin[axis] + piece.source.shape[axis])),
  );
  const box = assemblePortably({ grid, pieces: moved, fill }, { shape: grid, dtype: pieces[0].source.dtype });
  return { source: viewOf(box), origin };
}

/** Many pieces are joined as a tree, so that an element is copied once for each of its few levels. */
function assemblePortably({ grid, pieces, fill }: Assembly, output: TensorSpec): Tensor {
  if (pieces.length > MAX_OPERANDS) {
    const groups = Array.from({ length: Math.ceil(pieces.length / MAX_OPERANDS) }, (_, i) =>
      fused(pieces.slice(i * MAX_OPERANDS, (i + 1) * MAX_OPERANDS), fill),
    );
    return assemblePortably({ grid, pieces: groups, fill }, output);
  }
  const [sources, origins] = [pieces.map(({ source }) => source), pieces.map(({ origin }) => origin)];
  return layPieces(output, { sources, origins, floatFill: fill, intFill: fill | 0 }, grid);
}

export const assemble = scheduled('assemble', assemblePortably);
