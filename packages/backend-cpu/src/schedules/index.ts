import type { Schedules } from '@isotensor/kernels';
import { assemble } from './assemble';
import { attention } from './attention';
import { conv2d } from './conv2d';
import { copy } from './copy';
import { depthwiseConv2d } from './depthwise';
import { conv2dFilterGradient } from './filter-gradient';
import { matMul } from './matmul';
import { pool2d } from './pool';
import { reduce } from './reduce';
import { reduceChain } from './reduce-chain';
import { scan } from './scan';
import { scatter } from './scatter';
import { softmax } from './softmax';
import { sortIndices } from './sort';
import { winograd, winogradPays } from './winograd';

export const schedules: Partial<Schedules> = {
  assemble,
  attention,
  conv2d: (problem, output) => (winogradPays(problem.window) ? winograd : conv2d)(problem, output),
  conv2dFilterGradient,
  copy,
  depthwiseConv2d,
  matMul,
  pool2d,
  reduce,
  reduceChain,
  scan,
  scatter,
  softmax,
  sortIndices,
};
