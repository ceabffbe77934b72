// int32 stands in for every integer type. A narrower one wraps around as it would have, and an int64 that does
// not fit is an error.
import { attr, defineOp, type Tensor } from '@isotensor/core';
import type { TensorFlowType } from './attribute-values';
import { constant } from './ops/fragments';
import type { Emit, Operand } from './row';

export const BEYOND_INT32 =
  'an integer lies beyond int32, in which int64 and all other integer types are computed';

/** Whether a type has values that int32 lacks. */
export const isWideType = (type: TensorFlowType | undefined): boolean =>
  type === 'int64' || type === 'uint32' || type === 'uint64';

/** The lowest value and the number of values. */
const NARROW_INTS: Partial<Record<TensorFlowType, [number, number]>> = {
  uint8: [0, 2 ** 8],
  int8: [-(2 ** 7), 2 ** 8],
  uint16: [0, 2 ** 16],
  int16: [-(2 ** 15), 2 ** 16],
};

export function wrappedTo(emit: Emit, value: Operand, type: TensorFlowType): Operand {
  if (!NARROW_INTS[type]) return value;
  const [lowest, count] = NARROW_INTS[type].map((bound) => constant(emit, bound, 'int32'));
  return emit('Add', [emit('Mod', [emit('Sub', [value, lowest]), count]), lowest]);
}

export const FitsInt32 = defineOp({
  name: 'FitsInt32',
  doc: 'The values, unless a float estimate of them shows that they overflowed.',
  inputs: { values: {}, estimate: {} },
  outputs: { y: {} },
  attrs: {
    isExact: attr.bool('Whether the estimate is what the values were cast from.').default(false),
    isUnsigned: attr
      .bool('Whether what is negative should have wrapped around to a large value.')
      .default(false),
  },
  infer: ({ values }) => values,
  check({ values, estimate }, { isExact, isUnsigned }) {
    if (values.dtype !== 'int32') return;
    if (isUnsigned && values.dataSync().some((value) => value < 0)) throw new Error(BEYOND_INT32);
    if (estimate.dtype !== 'float32') return;
    const found = isExact ? undefined : values.dataSync();
    // Wrapping around is off by a multiple of 2³², and rounding by far less.
    const overflows = (near: number, i: number): boolean =>
      found ? Math.abs(near - found[i]) > 2 ** 31 : near >= 2 ** 31 || near < -(2 ** 31);
    if (estimate.dataSync().some(overflows)) throw new Error(BEYOND_INT32);
  },
  decompose: ({ values }): Tensor => values.clone(),
});

type NamedOperands = Record<string, Operand | Operand[]>;

/**
 * The result of arithmetic in a type, which int32 stands in for if it is an integer.
 * @param typed the operands that have this type.
 */
export function heldToType(
  emit: Emit,
  type: TensorFlowType,
  operands: NamedOperands,
  typed: readonly string[],
  compute: (operands: NamedOperands) => Operand[],
): Operand[] {
  const [values] = compute(operands);
  if (!isWideType(type)) return [wrappedTo(emit, values, type)];
  const toFloat = (x: Operand): Operand => emit('Cast', [x], { dtype: 'float32' });
  const floats = { ...operands };
  for (const name of typed) {
    const held = operands[name];
    floats[name] = Array.isArray(held) ? held.map(toFloat) : toFloat(held);
  }
  return [emit(FitsInt32.name, [values, compute(floats)[0]], { isUnsigned: type !== 'int64' })];
}
