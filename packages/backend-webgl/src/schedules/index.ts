import type { Tensor, TensorSpec } from '@isotensor/core';
import { adopt, type DeviceDataType, sizeFromShape } from '@isotensor/core/backend';
import type { Problems, Schedules } from '@isotensor/kernels';
import type { WebGlBackend } from '../backend';
import { conv2d } from './convolution';
import { depthwiseConv2d } from './depthwise';
import { matMul } from './matmul';
import { reduce } from './reduce';
import type { Schedule } from './schedule';
import { copy } from './transpose';

export function schedulesOf(backend: Pick<WebGlBackend, 'gpu' | 'drawn'>): Partial<Schedules> {
  const solver =
    <K extends keyof Problems>(schedule: Schedule<K>) =>
    (problem: Problems[K], { shape, dtype }: TensorSpec): Tensor | undefined => {
      const plan = schedule(problem, { shape, dtype }, backend.gpu);
      return (
        plan &&
        adopt({ dataId: backend.drawn(sizeFromShape(shape), dtype as DeviceDataType, plan), shape, dtype })
      );
    };
  return {
    conv2d: solver(conv2d),
    copy: solver(copy),
    depthwiseConv2d: solver(depthwiseConv2d),
    matMul: solver(matMul),
    reduce: solver(reduce),
  };
}
