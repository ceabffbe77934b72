// The strides and padding that convolutions and pools share.
import { attr } from '@isotensor/core';
import { layout } from './fragments';

const ofLength = (...lengths: number[]): ReturnType<typeof attr.ints> =>
  attr.custom(
    `${lengths.join(' or ')} whole numbers`,
    (list) => Array.isArray(list) && lengths.includes(list.length) && list.every(Number.isInteger),
  );

export const pair = ofLength(2).atLeast(1);
export const pairIfAny = ofLength(0, 2).atLeast(0).default([]);

export const windowAttrs = {
  strides: pair.default([1, 1]),
  paddings: ofLength(2, 4).atLeast(0).default([0, 0]),
  padding_algorithm: attr.oneOf(['EXPLICIT', 'SAME', 'VALID']).default('EXPLICIT'),
  data_format: layout,
};

/** What lies before and after the rows, and before and after the columns. */
export type Border = readonly (readonly number[])[];

export function explicitBorder(paddings: readonly number[], algorithm: string): Border {
  const [top, bottom, left, right] = paddings.length === 4 ? paddings : paddings.flatMap((p) => [p, p]);
  const border = [
    [top, bottom],
    [left, right],
  ];
  return algorithm === 'EXPLICIT' ? border : border.map(() => [0, 0]);
}

/** The border with which the output has the size of the NHWC input over the stride, rounded up. */
export function sameBorder(
  shape: readonly number[],
  window: readonly number[],
  strides: readonly number[],
): Border {
  return strides.map((stride, i) => {
    const size = shape[i + 1];
    const total = Math.max((Math.ceil(size / stride) - 1) * stride + window[i] - size, 0);
    return [Math.floor(total / 2), Math.ceil(total / 2)];
  });
}

/** As core takes it, for NHWC. */
export function paddingOf(border: Border): Border {
  return [[0, 0], ...border, [0, 0]];
}
