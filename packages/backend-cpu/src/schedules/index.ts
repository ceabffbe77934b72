import type { Schedules } from '@isotensor/kernels';
import { assemble } from './assemble';
import { conv2d } from './conv2d';
import { copy } from './copy';
import { depthwiseConv2d } from './depthwise';
import { matMul } from './matmul';
import { pool2d } from './pool';
import { reduce } from './reduce';
import { scan } from './scan';
import { scatter } from './scatter';
import { softmax } from './softmax';
import { sortIndices } from './sort';

export const schedules: Partial<Schedules> = {
  assemble,
  conv2d,
  copy,
  depthwiseConv2d,
  matMul,
  pool2d,
  reduce,
  scan,
  scatter,
  softmax,
  sortIndices,
};
