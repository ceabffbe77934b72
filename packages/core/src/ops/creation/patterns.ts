import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import type { DataType } from '../../tensor/dtype';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Rank } from '../../tensor/rank';
import { checkShape, type Shape } from '../../tensor/shape';
import type { Tensor, Tensor2D } from '../../tensor/tensor';
import { withDataType } from '../data-types';
import { toIndices } from '../indices';
import { broadcastTo, pad, slice } from '../movement';
import { reshape } from '../views';
import { range } from './sequences';

/** For each index, a vector that marks its position. */
export const OneHot = defineOp({
  name: 'OneHot',
  inputs: { indices: slot.int },
  outputs: oneOutput,
  attrs: {
    depth: attr.int().atLeast(0),
    onValue: attr.float().default(1),
    offValue: attr.float().default(0),
    dtype: attr.oneOf<DataType>(slot.numeric.dtypes).default('int32'),
  },
  infer: ({ indices }, { depth, dtype }) => ({ shape: [...indices.shape, depth], dtype }),
  complex: (inputs, attrs): Tensor =>
    withDataType(OneHot.call(inputs, { ...attrs, dtype: 'float32' }), 'complex64'),
  gradient: {},
});

/**
 * For each index, a vector of `depth` elements with `onValue` at that position and `offValue` elsewhere.
 * An index that is out of range marks nothing. The result is int32 unless `dtype` says otherwise.
 * @example oneHot([2, 0], 3).print(); // [[0, 0, 1], [1, 0, 0]]
 */
export const oneHot = publicOp(
  'oneHot',
  (indices: TensorInput, depth: number, onValue = 1, offValue = 0, dtype: DataType = 'int32'): Tensor => {
    if (depth < 2) fail(`depth must be at least 2, but is ${depth}`);
    return OneHot.call({ indices: toIndices(indices) }, { depth, onValue, offValue, dtype });
  },
);

/**
 * Ones on the diagonal and zeros elsewhere, repeated for each position of `batchShape`.
 * @example eye(2, 3).print(); // [[1, 0, 0], [0, 1, 0]]
 */
export const eye = publicOp(
  'eye',
  (numRows: number, numColumns?: number | null, batchShape?: Shape | null, dtype?: DataType): Tensor2D => {
    const depth = numColumns ?? numRows;
    checkShape(batchShape ?? []);
    const shape = [...(batchShape ?? []), numRows, depth];
    checkShape(shape);
    const matrix = OneHot.call(
      { indices: range(0, numRows, 1, 'int32') },
      { depth, dtype: dtype ?? 'float32' },
    );
    return broadcastTo<Rank>(matrix, shape) as Tensor2D;
  },
);

/** The elements along a diagonal, among zeros. */
const Diag = defineOp({
  name: 'Diag',
  inputs: { x: slot.numeric },
  outputs: oneOutput,
  infer: ({ x }) => ({ shape: [...x.shape, ...x.shape], dtype: x.dtype }),
  decompose({ x }): Tensor {
    // In row-major order, each element of the diagonal is followed by a row's length of zeros.
    const { size, shape } = x;
    const spaced = pad(reshape(x, [size, 1]), [
      [0, 0],
      [0, size],
    ]);
    return reshape(slice(reshape(spaced, [spaced.size]), 0, size * size), [...shape, ...shape]);
  },
});

/**
 * A tensor of shape `[...x.shape, ...x.shape]` with the elements of `x` on its diagonal.
 * @example diag([1, 2]).print(); // [[1, 0], [0, 2]]
 */
export const diag = publicOp('diag', (x: TensorInput): Tensor => Diag.call({ x: toTensor(x, 'x') }));

const INDEXING = attr.oneOf(['xy', 'ij']);

/**
 * The two coordinates of every point of a grid. With the indexing `'xy'`, `x` runs along each row; with
 * `'ij'`, down each column.
 * @example meshgrid([1, 2, 3], [7, 8])[1].print(); // [[7, 7, 7], [8, 8, 8]]
 */
export const meshgrid = publicOp(
  'meshgrid',
  <T extends Tensor>(x?: TensorInput<T>, y?: TensorInput<T>, options?: { indexing?: string }): T[] => {
    const indexing = options?.indexing ?? 'xy';
    INDEXING.check('indexing', indexing);
    if (x === undefined) return [];
    const first = toTensor(x, 'x');
    if (y === undefined) return [reshape(first, [first.size]) as T];
    const axes = [first, toTensor(y, 'y')];
    const [down, across] = indexing === 'xy' ? axes.reverse() : axes;
    const shape = [down.size, across.size];
    const grids = [reshape(down, [down.size, 1]), reshape(across, [across.size])].map(
      (line) => broadcastTo(line, shape) as T,
    );
    return indexing === 'xy' ? grids.reverse() : grids;
  },
);
