import { Cumprod, Cumsum } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { type Problems, scheduled, type Solver } from '../../schedules';
import { portably } from '../../without-workgroups';
import { convert } from '../cast';
import { linesAlong } from './lines';

export const scanLines: Solver<'scan'> = scheduled('scan', portably('scan'));

function defineScan(definition: typeof Cumsum, kind: Problems['scan']['kind']): void {
  defineKernel(definition, ({ x }, { axis, exclusive, reverse }, output) => {
    const lines = linesAlong(x.dtype === 'bool' ? convert(output, [x]) : x, axis);
    return scanLines({ ...lines, kind, exclusive, reverse }, output);
  });
}

defineScan(Cumsum, 'sum');
defineScan(Cumprod, 'prod');
