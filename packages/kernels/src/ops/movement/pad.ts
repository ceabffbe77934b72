import { sameShape } from '@isotensor/core/backend';
import { MirrorPad, PadV2 } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { select } from '../../language';
import { param, portable, viewOf } from '../../portable';
import { filled } from '../creation/fill';
import { assemble } from './assemble';

defineKernel(PadV2, ({ x }, { paddings, constantValue }, output) => {
  const fill =
    x.dtype === 'float32'
      ? constantValue
      : x.dtype === 'int32'
        ? constantValue | 0
        : Number(constantValue !== 0);
  if (sameShape(x.shape, output.shape)) return x;
  if (x.size === 0) return filled(output, fill);
  // An axis without padding joins the one before it, which makes the rows long.
  const [grid, box, origin]: number[][] = [[], [], []];
  x.shape.forEach((size, axis) => {
    if (axis > 0 && size === output.shape[axis]) {
      for (const list of [grid, box, origin]) list[list.length - 1] *= size;
    } else {
      grid.push(output.shape[axis]);
      box.push(size);
      origin.push(paddings[axis][0]);
    }
  });
  return assemble({ grid, pieces: [{ source: viewOf(x, box), origin }], fill }, output);
});

/** An axis without padding has no `before`. `repeated` is 1 where the element at the edge is mirrored too. */
const mirror = portable(
  'mirrorPad',
  { x: param.tensor, before: param.list(param.optional(param.int)), repeated: param.int },
  ({ x, before, repeated }, { at }) =>
    x.at(
      ...before.map((start, axis) => {
        if (!start) return at[axis];
        const [index, last] = [at[axis].sub(start), x.shape[axis].sub(1)];
        const pastEnd = last.sub(index.sub(last)).add(repeated);
        return select(index.lt(0), index.neg().sub(repeated), select(index.gt(last), pastEnd, index));
      }),
    ),
);

defineKernel(MirrorPad, ({ x }, { paddings, mode }, output) => {
  if (sameShape(x.shape, output.shape)) return x;
  const before = paddings.map(([start, end]) => (start + end > 0 ? start : undefined));
  return mirror(output, { x, before, repeated: Number(mode === 'symmetric') });
});
