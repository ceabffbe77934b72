import type { Kernel } from '../../kernel';
import { binary, unary } from './factories';

export const arithmetic: Kernel[] = [
  unary('Neg', (x) => x.neg()),
  binary('Add', (a, b) => a.add(b)),
  binary('Sub', (a, b) => a.sub(b)),
  binary('Multiply', (a, b) => (a.type === 'bool' ? a.and(b) : a.mul(b))),
];
