import type { PaddleRow } from '../row';
import { binaryRows } from './binary';
import { boxRows } from './boxes';
import { convolutionRows } from './convolution';
import { creationRows } from './creation';
import { deformableRows } from './deformable';
import { imageRows } from './image';
import { matrixRows } from './matrices';
import { normalizationRows } from './normalization';
import { pointwiseRows } from './pointwise';
import { poolingRows } from './pooling';
import { recurrentRows } from './recurrent';
import { reductionRows } from './reduction';
import { resizingRows } from './resize';
import { shapeRows } from './shapes';
import { sliceJoinRows } from './slice-join';
import { suppressionRows } from './suppression';

export const paddleRows: readonly PaddleRow[] = [
  binaryRows,
  boxRows,
  convolutionRows,
  creationRows,
  deformableRows,
  imageRows,
  matrixRows,
  normalizationRows,
  pointwiseRows,
  poolingRows,
  recurrentRows,
  reductionRows,
  resizingRows,
  shapeRows,
  sliceJoinRows,
  suppressionRows,
].flat();

const byType = new Map(paddleRows.map((row) => [row.type, row]));

export function findPaddleRow(type: string): PaddleRow | undefined {
  return byType.get(type);
}
