import { cx, exact, filled, ofPlanes, spec, ulp, unary } from '../../authoring';
import type { Spec } from '../../authoring';

export const complexSpecs: Spec[] = [
  spec('complex', {
    args: (draw) => {
      const shape = draw.shape();
      return [draw.tensor(shape), draw.tensor(shape)];
    },
    reference: ofPlanes,
    accuracy: exact,
    refuses: { 'unequal shapes': [filled([2]), filled([3])] },
  }),
  unary('real', { reference: (x) => x, complex: ([re]) => re, accuracy: exact, computes: false }),
  unary('imag', { reference: () => 0, complex: ([, im]) => im, accuracy: exact, computes: false }),
  unary('conj', { reference: (x) => x, complex: cx.conj, accuracy: exact }),
  unary('angle', {
    reference: (x) => Math.atan2(0, x),
    complex: cx.angle,
    accuracy: ulp(3),
    complexEdges: 'all',
  }),
];
