// Folds what is known while tracing, so that index arithmetic can be written in its general form.
import type { ScalarType } from './ir';
import type { Value } from './value';

const ON_INTEGER_CONSTANTS: Record<string, ((a: number, b: number) => number) | undefined> = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: Math.imul,
  shl: (a, b) => a << b,
};

/** The number that a value is, if it is a constant. */
export function constantOf(value: Value | undefined): number | undefined {
  return value?.op === 'constant' ? (value.immediate as number) : undefined;
}

/** A value or a number that the operation is sure to give. Float arithmetic is left as it is written. */
export function simplify(op: string, type: ScalarType, args: readonly Value[]): Value | number | undefined {
  const a = constantOf(args[0]);
  const b = constantOf(args[1]);
  if (a === undefined && b === undefined) return undefined;
  if (op === 'select') return a === undefined ? undefined : args[a ? 1 : 2];
  if (op === 'convert' && args[0].type !== 'float32') return a;
  if (type === 'bool' && (op === 'and' || op === 'or')) {
    const neutral = Number(op === 'and');
    return a === neutral ? args[1] : b === neutral ? args[0] : (a ?? b);
  }
  if (type !== 'int32' && type !== 'uint32') return undefined;
  if (a !== undefined && b !== undefined) return ON_INTEGER_CONSTANTS[op]?.(a, b);
  if (op === 'add' && a === 0) return args[1];
  if (b === 0 && ['add', 'sub', 'shl', 'shr'].includes(op)) return args[0];
  if (op === 'mul') return a === 0 || b === 0 ? 0 : a === 1 ? args[1] : b === 1 ? args[0] : undefined;
  return undefined;
}
