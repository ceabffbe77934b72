// What several rows share.
import { attr, type DataType, type Tensor } from '@isotensor/core';
import { resolveAxis } from '@isotensor/core/backend';
import { dataTypeOf } from '../program-desc';
import { type Builder, FROM_CHANNELS_LAST, type Operand } from '../row';

export const layout = attr.oneOf(['NCHW', 'NHWC', 'AnyLayout', 'ANYLAYOUT']).default('NCHW');

export const groups = attr.int().atLeast(1).default(1);

export const always = (): boolean => true;

export const flag = (initially: boolean): ReturnType<ReturnType<typeof attr.bool>['default']> =>
  attr.bool().default(initially);

/** Paddle's number for a dtype, or -1 for that of the input. */
export const dtypeCode = attr.custom<number>(
  'the number of a real dtype',
  (code) => code === -1 || dataTypeOf(code as number) !== undefined,
);

export function dtypeFrom(code: number): DataType {
  return dataTypeOf(code) ?? 'float32';
}

export function ones(length: number): number[] {
  return new Array<number>(Math.max(length, 0)).fill(1);
}

export function times(g: Builder, x: Operand, factor: number, dtype?: DataType): Operand {
  return factor === 1 ? x : g.op('Multiply', [x, g.scalar(factor, dtype)]);
}

export function plus(g: Builder, x: Operand, term: number, dtype?: DataType): Operand {
  return term === 0 ? x : g.op('Add', [x, g.scalar(term, dtype)]);
}

export function clipped(g: Builder, x: Operand, clipValueMin: number, clipValueMax: number): Operand {
  return g.op('ClipByValue', [x], { clipValueMin, clipValueMax });
}

/** For an op that keeps the rank and works along one axis: it leaves images channels-last if they are. */
export function alongAxis(
  g: Builder,
  xs: Operand[],
  axis: number,
  compute: (xs: Operand[], axis: number) => Operand | Operand[],
): Operand | Operand[] {
  if (!xs.some((x) => g.isChannelsLast(x))) return compute(xs, axis);
  const twins = xs.map((x) => g.toChannelsLast(x));
  return [compute(twins, FROM_CHANNELS_LAST[resolveAxis(axis, 4)])].flat().map((y) => g.fromChannelsLast(y));
}

export function checkedShape(name: string, { shape }: Tensor, rank: number): number[] {
  if (shape.length !== rank) throw new Error(`${name} must have rank ${rank}, but has shape [${shape}]`);
  return shape;
}
