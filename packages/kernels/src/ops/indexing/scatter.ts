import { sizeFromShape } from '@isotensor/core/backend';
import {
  coordinateShape,
  DenseBincount,
  ScatterNd,
  TensorScatterUpdate,
  UnsortedSegmentSum,
} from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { inRange, select } from '../../language';
import { param, portable } from '../../portable';
import { filled } from '../creation/fill';
import { rowsAt } from './coordinates';
import { scatter } from './scatter-by-sorting';

/** Each row has bins of its own, and a number that is too large must not fall into the next row's. */
const binsOfRows = portable(
  'bins',
  { x: param.intTensor, size: param.int },
  ({ x, size }, { at: [row, i] }) => {
    const bin = x.at(row, i);
    return select(inRange(bin, size), row.mul(size).add(bin), -1);
  },
);

defineKernel(ScatterNd, ({ indices, updates }, { shape }, output) => {
  const { rows, width } = rowsAt(indices, coordinateShape(indices.shape), shape);
  return scatter({ targets: rows, updates, width, mode: 'add' }, output);
});

defineKernel(TensorScatterUpdate, ({ tensor, indices, updates }, _, output) => {
  const { rows, width } = rowsAt(indices, coordinateShape(indices.shape), tensor.shape);
  return scatter({ base: tensor, targets: rows, updates, width, mode: 'replace' }, output);
});

defineKernel(UnsortedSegmentSum, ({ x, segmentIds }, _, output) =>
  scatter(
    { targets: segmentIds, updates: x, width: sizeFromShape(output.shape.slice(1)), mode: 'add' },
    output,
  ),
);

defineKernel(DenseBincount, ({ x, weights }, { size, binaryOutput }, output) => {
  const targets = x.rank === 1 ? x : binsOfRows(x, { x, size });
  const updates =
    weights.size > 0 && !binaryOutput ? weights : filled({ shape: x.shape, dtype: output.dtype }, 1);
  return scatter({ targets, updates, width: 1, mode: binaryOutput ? 'replace' : 'add' }, output);
});
