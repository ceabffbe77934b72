import type { Tensor, TensorSpec } from '@isotensor/core';
import { sizeFromShape } from '@isotensor/core/backend';
import { Fill } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { param, portable } from '../../portable';

const fillFloat = portable('fill', { value: param.float }, ({ value }) => value);
const fillInt = portable('fill', { value: param.int }, ({ value }) => value);

export function filled(output: TensorSpec, value: number): Tensor {
  const fill = output.dtype === 'float32' ? fillFloat : fillInt;
  const stored = output.dtype === 'bool' ? Number(value !== 0) : value;
  return fill(output, { value: stored }, [sizeFromShape(output.shape)]);
}

defineKernel(Fill, (_, { value }, output) => filled(output, Number(value)));
