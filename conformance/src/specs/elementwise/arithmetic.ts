import { binary, cx, exact, filled, ulp, unary } from '../../authoring';
import type { Spec } from '../../authoring';

export const arithmeticSpecs: Spec[] = [
  binary('add', {
    reference: (a, b) => a + b,
    int32: (a, b) => a + b,
    complex: cx.add,
    accuracy: exact,
    effort: 2,
  }),
  binary('sub', { reference: (a, b) => a - b, int32: (a, b) => a - b, complex: cx.sub, accuracy: exact }),
  binary('mul', {
    reference: (a, b) => a * b,
    int32: Math.imul,
    complex: cx.mul,
    accuracy: exact,
    complexAccuracy: ulp(3),
  }),
  binary('div', {
    reference: (a, b) => a / b,
    int32: (a, b) => Math.floor(a / b),
    complex: cx.div,
    b: ({ dtype }) => ({ nonZero: dtype !== 'float32' }),
    accuracy: exact,
    complexAccuracy: ulp(6),
    refuses: { 'integer division by zero': [filled([3], 'int32'), filled([3], 'int32', 0)] },
  }),
  unary('neg', { reference: (x) => -x, int32: (x) => -x, complex: cx.neg, accuracy: exact }),
];
