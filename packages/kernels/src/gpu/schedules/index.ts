import type { Schedules } from '../../schedules';
import { depthwiseConv2d } from './depthwise';
import { fft } from './fft';
import { productSchedules } from './product';
import { OUTER_PRODUCTS } from './product/staged';
import { reduce } from './reduce';
import { reduceChain } from './reduce-chain';
import { scan } from './scan';
import { scatter } from './scatter';
import { softmax } from './softmax';
import { sortIndices } from './sort';
import { copy } from './transpose';

export const workgroupSchedules: Partial<Schedules> = {
  ...productSchedules(OUTER_PRODUCTS),
  copy,
  depthwiseConv2d,
  fft,
  reduce,
  reduceChain,
  scan,
  scatter,
  softmax,
  sortIndices,
};
