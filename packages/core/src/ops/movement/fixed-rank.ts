// The forms of slice, concat, pad and reverse that are for one rank.
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor, toTensors } from '../../tensor/make';
import type { Rank } from '../../tensor/rank';
import { checkRank } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import type { PerAxis } from '../arguments';
import { pad, type Paddings } from './pad';
import { concat } from './pieces';
import { reverse } from './reorder';
import { slice } from './slice';

type Input<R extends Rank> = TensorInput<Tensor<R>>;
type SliceOp<R extends Rank> = (x: Input<R>, begin: PerAxis, size: PerAxis) => Tensor<R>;
type ConcatOp<R extends Rank> = (tensors: readonly Input<R>[], axis?: number) => Tensor<R>;
type PadOp<R extends Rank, P> = (x: Input<R>, paddings: P, constantValue?: number) => Tensor<R>;
type ReverseOp<R extends Rank> = (x: Input<R>, axis?: PerAxis) => Tensor<R>;

function ofRank<R extends Rank>(rank: number, x: Input<R>): Tensor<R> {
  const input = toTensor(x, 'x');
  checkRank('x', input.shape, rank);
  return input;
}

function sliceOfRank<R extends Rank>(rank: number): SliceOp<R> {
  return publicOp(`slice${rank}d`, (x, begin, size) => slice(ofRank(rank, x), begin, size));
}

function concatOfRank<R extends Rank>(rank: number): ConcatOp<R> {
  return publicOp(`concat${rank}d`, (tensors, axis) =>
    concat(
      toTensors(tensors, 'tensors').map((x) => ofRank(rank, x)),
      axis,
    ),
  );
}

function padOfRank<R extends Rank>(rank: number): PadOp<R, Paddings> {
  return publicOp(`pad${rank}d`, (x, paddings, constantValue) =>
    pad(ofRank(rank, x), paddings, constantValue),
  );
}

function reverseOfRank<R extends Rank>(rank: number): ReverseOp<R> {
  return publicOp(`reverse${rank}d`, (x, axis) => reverse(ofRank(rank, x), axis));
}

/**
 * `slice` for rank 1.
 * @example slice1d([1, 2, 3], 1, 2).print(); // [2, 3]
 */
export const slice1d = sliceOfRank<Rank.R1>(1);

/**
 * `slice` for rank 2.
 * @example slice2d([[1, 2, 3]], [0, 1], [1, 2]).print(); // [[2, 3]]
 */
export const slice2d = sliceOfRank<Rank.R2>(2);

/**
 * `slice` for rank 3.
 * @example slice3d([[[1, 2, 3]]], [0, 0, 1], [1, 1, 2]).print(); // [[[2, 3]]]
 */
export const slice3d = sliceOfRank<Rank.R3>(3);

/**
 * `slice` for rank 4.
 * @example slice4d([[[[1, 2, 3]]]], [0, 0, 0, 1], [1, 1, 1, 2]).print(); // [[[[2, 3]]]]
 */
export const slice4d = sliceOfRank<Rank.R4>(4);

/**
 * `concat` for rank 1.
 * @example concat1d([[1], [2]]).print(); // [1, 2]
 */
export const concat1d = concatOfRank<Rank.R1>(1);

/**
 * `concat` for rank 2.
 * @example concat2d([[[1]], [[2]]], 1).print(); // [[1, 2]]
 */
export const concat2d = concatOfRank<Rank.R2>(2);

/**
 * `concat` for rank 3.
 * @example concat3d([[[[1]]], [[[2]]]], 2).print(); // [[[1, 2]]]
 */
export const concat3d = concatOfRank<Rank.R3>(3);

/**
 * `concat` for rank 4.
 * @example concat4d([[[[[1]]]], [[[[2]]]]], 3).print(); // [[[[1, 2]]]]
 */
export const concat4d = concatOfRank<Rank.R4>(4);

/**
 * `pad` for rank 1.
 * @example pad1d([7], [1, 0]).print(); // [0, 7]
 */
export const pad1d: PadOp<Rank.R1, readonly number[]> = publicOp('pad1d', (x, paddings, constantValue) =>
  pad(ofRank(1, x), [paddings], constantValue),
);

/**
 * `pad` for rank 2.
 * @example pad2d([[7]], [[0, 0], [1, 0]]).print(); // [[0, 7]]
 */
export const pad2d = padOfRank<Rank.R2>(2);

/**
 * `pad` for rank 3.
 * @example pad3d([[[7]]], [[0, 0], [0, 0], [1, 0]]).print(); // [[[0, 7]]]
 */
export const pad3d = padOfRank<Rank.R3>(3);

/**
 * `pad` for rank 4.
 * @example pad4d([[[[7]]]], [[0, 0], [0, 0], [0, 0], [1, 0]]).print(); // [[[[0, 7]]]]
 */
export const pad4d = padOfRank<Rank.R4>(4);

/**
 * `reverse` for rank 1.
 * @example reverse1d([1, 2]).print(); // [2, 1]
 */
export const reverse1d = reverseOfRank<Rank.R1>(1);

/**
 * `reverse` for rank 2.
 * @example reverse2d([[1, 2]], 1).print(); // [[2, 1]]
 */
export const reverse2d = reverseOfRank<Rank.R2>(2);

/**
 * `reverse` for rank 3.
 * @example reverse3d([[[1, 2]]], 2).print(); // [[[2, 1]]]
 */
export const reverse3d = reverseOfRank<Rank.R3>(3);

/**
 * `reverse` for rank 4.
 * @example reverse4d([[[[1, 2]]]], 3).print(); // [[[[2, 1]]]]
 */
export const reverse4d = reverseOfRank<Rank.R4>(4);
