// Pieces of lowerings that several tables share.
import { type DataType, scalar, type Tensor } from '@isotensor/core';
import { attribute, input } from '../params';
import { type Emit, type Operand, type OpRow, rows } from '../row';

/** An op with one input and no attributes, which core has under the name `type`. */
export function unary(tfOpNames: string, type = tfOpNames.split(' ')[0], overflows?: 'x'[]): OpRow[] {
  return rows(tfOpNames, {
    params: { x: input.tensor(0) },
    overflows,
    lower: ({ x }, emit) => emit(type, [x]),
  });
}

export function constant(emit: Emit, value: number, dtype: DataType): Operand {
  return emit('Fill', {}, { shape: [], value, dtype });
}

/** The output of an op that runs for its effect. Other nodes wait for a node through its first output. */
export const done = (): Tensor => scalar(false);

export const dataFormat = attribute.choice('data_format', ['NHWC', 'NCHW'], 'NHWC');

/** Runs `body` with the channels of `x` last. `format` names the axes, as in NCHW. */
export function channelsLast(emit: Emit, format: string, x: Operand, body: (x: Operand) => Operand): Operand {
  if (format.endsWith('C')) return body(x);
  const spatial = Array.from({ length: format.length - 2 }, (_, i) => i + 1);
  const y = body(emit('Transpose', { x }, { perm: [0, ...spatial.map((axis) => axis + 1), 1] }));
  return emit('Transpose', { x: y }, { perm: [0, format.length - 1, ...spatial] });
}

/** Rounds towards zero, as TensorFlow's integer Div does. */
export function truncatedQuotient(emit: Emit, a: Operand, b: Operand): Operand {
  const floored = emit('FloorDiv', [a, b]);
  const zero = emit('ZerosLike', [floored]);
  const isInexact = emit('NotEqual', [emit('Mod', [a, b]), zero]);
  const wentDown = emit('LogicalAnd', [isInexact, emit('Less', [floored, zero])]);
  return emit('Add', [floored, emit('Cast', [wentDown], { dtype: 'int32' })]);
}
