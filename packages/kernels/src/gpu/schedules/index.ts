import type { Schedules } from '../../schedules';
import { scatter } from './scatter';
import { depthwiseConv2d } from './depthwise';
import { productSchedules } from './product';
import { fft } from './fft';
import { OUTER_PRODUCTS } from './product/staged';
import { copy } from './transpose';
import { softmax } from './softmax';
import { reduce } from './reduce';
import { reduceChain } from './reduce-chain';
import { scan } from './scan';
import { sortIndices } from './sort';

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
