// The ops whose result is a strided view of their input.
import { resolveAxes } from '@isotensor/core/backend';
import {
  BroadcastTo,
  Reverse,
  Slice,
  sliceOrigin,
  stridedBox,
  StridedSlice,
  Tile,
  Transpose,
} from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { broadcast, permuted, restrided, sliced, viewOf } from '../../portable';
import { materialized } from './copy';

defineKernel(Transpose, ({ x }, { perm }, output) => materialized(x, permuted(viewOf(x), perm), output));

defineKernel(Slice, ({ x }, { begin }, output) =>
  materialized(x, sliced(viewOf(x), sliceOrigin(x.shape, begin), output.shape), output),
);

defineKernel(StridedSlice, ({ x }, subscript, output) => {
  const { origin, sizes, steps } = stridedBox(x.shape, subscript);
  return materialized(x, sliced(viewOf(x), origin, sizes, steps), output);
});

defineKernel(Reverse, ({ x }, { dims }, output) => {
  const axes = resolveAxes(dims, x.rank);
  const steps = x.shape.map((size, axis) => (size > 1 && axes.includes(axis) ? -1 : 1));
  const origin = x.shape.map((size, axis) => (steps[axis] < 0 ? size - 1 : 0));
  return materialized(x, sliced(viewOf(x), origin, x.shape, steps), output);
});

defineKernel(BroadcastTo, ({ x }, { shape }, output) => materialized(x, broadcast(viewOf(x), shape), output));

defineKernel(Tile, ({ x }, { reps }, output) => {
  const whole = viewOf(x);
  const shape = x.shape.flatMap((size, axis) => [reps[axis], size]);
  return materialized(
    x,
    restrided(
      whole,
      shape,
      whole.strides.flatMap((stride) => [0, stride]),
    ),
    output,
  );
});
