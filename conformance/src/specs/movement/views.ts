import { ALL_DTYPES, exact, filled, NdArray, sizeOf, spec } from '../../authoring';
import type { Draw, DType, Spec } from '../../authoring';

/** Another shape of the same size: the lengths shuffled, with some neighbours merged. */
function regroup(draw: Draw, shape: readonly number[]): number[] {
  const result: number[] = [];
  for (const axis of draw.permutation(shape.length)) {
    result.push(shape[axis] * (draw.bool(0.3) ? (result.pop() ?? 1) : 1));
  }
  return result;
}

function cast(x: NdArray, dtype: DType): NdArray {
  if (dtype === x.dtype) return x;
  if (dtype === 'bool') return x.map((value, i) => value !== 0 || (x.imag?.[i] ?? 0) !== 0, dtype);
  return dtype === 'int32' ? x.map(Math.trunc, dtype) : new NdArray(x.shape, dtype, x.values);
}

// The largest float32 that int32 holds. What lies beyond has no defined cast.
const INT_REACH = 2 ** 31 - 128;

export const viewsSpecs: Spec[] = [
  spec('reshape', {
    dtypes: ALL_DTYPES,
    args: (draw) => {
      const x = draw.tensor();
      const shape = regroup(draw, x.shape);
      if (x.size > 0 && x.rank > 0 && draw.bool()) shape[draw.int(0, shape.length - 1)] = -1;
      return [x, shape];
    },
    reference: (x, shape) =>
      x.reshape(shape.map((length) => (length < 0 ? x.size / -sizeOf(shape) : length))),
    accuracy: exact,
    refuses: { 'another size': [filled([2, 3]), [4]], 'two unknown lengths': [filled([2, 3]), [-1, -1]] },
    effort: 0.5,
  }),
  spec('clone', {
    dtypes: ALL_DTYPES,
    args: (draw) => [draw.tensor()],
    reference: (x) => x,
    accuracy: exact,
    effort: 0.5,
  }),
  spec('cast', {
    dtypes: ['float32', 'int32', 'bool', 'complex64'],
    args: (draw) => {
      const dtype = draw.pick('float32', 'int32', 'bool', 'complex64');
      const truncates = dtype === 'int32' && draw.dtype !== 'int32';
      const reach = draw.pick(3, 300, 2 ** 24, INT_REACH);
      return [draw.tensor(draw.shape(), truncates ? { range: [-reach, reach] } : {}), dtype];
    },
    reference: cast,
    computes: true,
    accuracy: exact,
    refuses: { 'numbers to strings': [filled([2]), 'string'], 'an unknown dtype': [filled([2]), 'float16'] },
    effort: 2,
  }),
];
