import type { Schedules } from '@isotensor/kernels';
import { conv2d } from './convolution';
import { depthwiseConv2d } from './depthwise';
import { matMul } from './matmul';
import { reduce } from './reduce';
import type { Workshop } from './workshop';

export function schedulesOf(shop: Workshop): Partial<Schedules> {
  return {
    matMul: (problem, output) => matMul(shop, problem, output),
    reduce: (problem, output) => reduce(shop, problem, output),
    conv2d: (problem, output) => conv2d(shop, problem, output),
    depthwiseConv2d: (problem, output) => depthwiseConv2d(shop, problem, output),
  };
}
