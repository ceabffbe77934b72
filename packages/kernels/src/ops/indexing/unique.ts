import { gather, transpose } from '@isotensor/core';
import { fromValues, resolveAxis } from '@isotensor/core/backend';
import { elementKeys, Unique } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';

/** A host kernel: the shape of its result depends on the values. */
defineKernel(Unique, ({ x }, attrs) => {
  const axis = resolveAxis(attrs.axis, x.rank);
  const length = x.shape[axis];
  const width = x.size / length;
  const keys = elementKeys(transpose(x, [axis, ...[...x.shape.keys()].filter((other) => other !== axis)]));

  const seen = new Map<unknown, number>();
  const firsts: number[] = [];
  const indices = new Int32Array(length).map((_, i) => {
    const key = width === 1 ? keys[i] : keys.slice(i * width, (i + 1) * width).join(' ');
    const index = seen.get(key) ?? firsts.push(i) - 1;
    seen.set(key, index);
    return index;
  });
  return [gather(x, Int32Array.from(firsts), axis), fromValues(indices, [length], 'int32')];
});
