// The kernel that a compiler makes of several elementwise ops. No public function calls it.
import * as tf from '@isotensor/core';
import { defineFusedOps } from '@isotensor/core/internal';
import { exact, filled, spec, zip } from '../../authoring';
import type { Spec } from '../../authoring';

defineFusedOps();

export interface Link {
  op: string;
  operands: number[];
  attrs?: tf.NamedAttrs;
}

export const link = (op: string, ...operands: number[]): Link => ({ op, operands });
export const number = (value: number): Link => ({
  ...link('Fill'),
  attrs: { shape: [], value, dtype: 'float32' },
});
export const chain = (xs: tf.Tensor[], links: Link[], kernel = 'FusedElementwise'): tf.Tensor =>
  tf.engine().runKernel(kernel, { xs }, { links });

export const chainSpecs: Spec[] = [
  spec('mul', {
    variant: 'in a chain',
    args: (draw) => {
      const [a, b, mask] = draw.broadcastShapes(3);
      return [draw.tensor(a), draw.tensor(b), draw.tensor(mask, { dtype: 'bool' }), draw.int(-3, 3)];
    },
    call: (a, b, mask, value) =>
      chain(
        [a, b, mask],
        [number(value), link('Abs', 0), link('Multiply', 4, 1), link('Select', 2, 5, 3), link('Neg', 6)],
      ),
    reference: (a, b, mask, value) => zip([a, b, mask], (x, y, holds) => -(holds ? Math.abs(x) * y : value)),
    accuracy: exact,
    computes: true,
    gradient: false,
    refuses: { 'shapes that do not broadcast': [filled([2]), filled([3]), filled([], 'bool'), 0] },
  }),
  spec('add', {
    variant: 'in a chain',
    dtypes: ['int32'],
    args: (draw) => {
      const [a, b] = draw.broadcastShapes(2);
      return [draw.tensor(a), draw.tensor(b)];
    },
    call: (a, b) =>
      chain(
        [a, b],
        [
          link('Multiply', 0, 1),
          link('Less', 2, 0),
          { ...link('Cast', 3), attrs: { dtype: 'int32' } },
          link('Add', 2, 4),
        ],
      ),
    reference: (a, b) => zip([a, b], (x, y) => (Math.imul(x, y) + Number(Math.imul(x, y) < x)) | 0, 'int32'),
    accuracy: exact,
    gradient: false,
  }),
];
