// The ops whose shapes depend on values, which the host therefore has to read.
import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { checkDataType } from '../../tensor/dtype';
import { fromValues, stringBytes, type TensorInput, toTensor } from '../../tensor/make';
import { resolveAxis, sameShape } from '../../tensor/shape';
import type { Tensor, Tensor1D, Tensor2D } from '../../tensor/tensor';
import { afterReading } from '../after-reading';
import { range, zeros } from '../creation';
import { reverse } from '../movement';
import { reshape } from '../views';
import { gather, ungather } from './gather';
import { tensorScatterUpdate } from './scatter';

/** For each element, a key that a `Map` takes as the same for equal ones. All NaNs are one value. */
export function elementKeys(x: Tensor, values?: ArrayLike<number>): (number | string)[] {
  // Bytes that are not UTF-8 would be alike once decoded.
  if (x.dtype === 'string') return stringBytes(x).map(String);
  const numbers = values ?? x.dataSync();
  if (x.dtype !== 'complex64') return Array.from(numbers);
  return Array.from({ length: x.size }, (_, i) => `${numbers[2 * i]},${numbers[2 * i + 1]}`);
}

/** The distinct slices along an axis, and which of them each slice is. */
export const Unique = defineOp({
  name: 'Unique',
  inputs: { x: slot.any },
  outputs: { values: {}, indices: {} },
  attrs: { axis: attr.int().default(0) },
  check: ({ x }, { axis }) => void resolveAxis(axis, x.rank),
  gradient: {
    x([dy], { x, indices }, { axis }): Tensor {
      // The last update wins, so going backwards finds the first of each.
      const firsts = tensorScatterUpdate(
        zeros([dy.shape[resolveAxis(axis, x.rank)]], 'int32'),
        reverse(indices),
        reverse(range(0, indices.size, 1, 'int32')),
      );
      return ungather(dy, x.shape, firsts, axis, 0);
    },
  },
});

/**
 * The distinct slices along an axis, in the order in which they first occur, and for each slice of `x` its
 * position among them. All NaNs are one value. This reads the values, and so waits for a GPU.
 * @example unique([7, 2, 7]).values.print(); // [7, 2]
 */
export const unique = publicOp(
  'unique',
  <T extends Tensor>(x: TensorInput<T>, axis?: number): { values: T; indices: Tensor1D } => {
    const [values, indices] = Unique.call({ x: toTensor(x, 'x') }, { axis });
    return { values: values as T, indices: indices as Tensor1D };
  },
);

function positionsWhere(length: number, holds: (position: number) => unknown): Int32Array {
  const positions = new Int32Array(length);
  let count = 0;
  for (let i = 0; i < length; i++) if (holds(i)) positions[count++] = i;
  return positions.subarray(0, count);
}

function asVector(positions: Int32Array): Tensor {
  return fromValues(positions, [positions.length], 'int32');
}

function toMask(value: TensorInput, name: string): Tensor {
  const mask = toTensor(value, name, 'bool');
  checkDataType(name, mask.dtype, ['bool']);
  return mask;
}

/**
 * The coordinates of the true elements, one in each row of an int32 matrix.
 * @example (await whereAsync([[true, false], [false, true]])).print(); // [[0, 0], [1, 1]]
 */
export function whereAsync(condition: TensorInput): Promise<Tensor2D> {
  return afterReading(
    'whereAsync',
    () => ({ read: [toMask(condition, 'condition')] }),
    ([flags], [{ shape, rank, size }]) => {
      const positions = positionsWhere(size, (i) => flags[i]);
      const coordinates = new Int32Array(positions.length * rank);
      positions.forEach((position, row) => {
        for (let axis = rank - 1, rest = position; axis >= 0; rest = Math.floor(rest / shape[axis--])) {
          coordinates[row * rank + axis] = rest % shape[axis];
        }
      });
      return fromValues(coordinates, [positions.length, rank], 'int32') as Tensor2D;
    },
  );
}

/**
 * The slices of `tensor` at which `mask` is true. The mask covers the axes from `axis` on, which become one.
 * @example (await booleanMaskAsync([1, 2, 3], [true, false, true])).print(); // [1, 3]
 */
export function booleanMaskAsync(tensor: TensorInput, mask: TensorInput, axis?: number): Promise<Tensor> {
  return afterReading(
    'booleanMaskAsync',
    () => {
      const [x, flags] = [toTensor(tensor, 'tensor'), toMask(mask, 'mask')];
      const first = resolveAxis(axis ?? 0, x.rank);
      if (flags.rank === 0 || !sameShape(flags.shape, x.shape.slice(first, first + flags.rank))) {
        fail(`mask [${flags.shape}] must cover one or more axes of tensor [${x.shape}], from axis ${first}`);
      }
      return { read: [flags], keep: [x] };
    },
    ([flags], [{ size, rank }, x]) => {
      const first = resolveAxis(axis ?? 0, x.rank);
      const picked = asVector(positionsWhere(size, (i) => flags[i]));
      return gather(reshape(x, x.shape.toSpliced(first, rank, size)), picked, first);
    },
  );
}

/**
 * The values of the vector `x` that are not in the vector `y`, in their order, and their positions in `x`.
 * @example (await setdiff1dAsync([1, 2, 3], [2]))[0].print(); // [1, 3]
 */
export function setdiff1dAsync(x: TensorInput, y: TensorInput): Promise<[Tensor, Tensor]> {
  return afterReading(
    'setdiff1dAsync',
    () => {
      const [a, b] = [toTensor(x, 'x'), toTensor(y, 'y')];
      if (a.rank !== 1 || b.rank !== 1 || a.dtype !== b.dtype) {
        fail(
          `x and y must be vectors of one dtype, but are ${a.dtype} [${a.shape}] and ${b.dtype} [${b.shape}]`,
        );
      }
      return { read: [a, b] };
    },
    (values, tensors) => {
      const [keys, others] = tensors.map((tensor, i) => elementKeys(tensor, values[i]));
      const excluded = new Set(others);
      const positions = asVector(positionsWhere(keys.length, (i) => !excluded.has(keys[i])));
      return [gather(tensors[0], positions), positions];
    },
  );
}
