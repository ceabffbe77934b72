import type { OpRow } from '../row';
import { arithmetic, basicMath, logical } from './elementwise';
import { control, graph } from './control';
import { convolution } from './convolution';
import { creation } from './creation';
import { ragged, sparse, string } from './host';
import { image } from './image';
import { lists } from './lists';
import { matrices, spectral } from './matrices';
import { normalization, reduction } from './reduction';
import { dynamic, evaluation } from './selection';
import { sliceJoin } from './slice-join';
import { transformation } from './transformation';

const categories = {
  arithmetic,
  basicMath,
  control,
  convolution,
  creation,
  dynamic,
  evaluation,
  logical,
  image,
  graph,
  matrices,
  normalization,
  reduction,
  sliceJoin,
  spectral,
  transformation,
  lists,
  ragged,
  sparse,
  string,
};

/** The TensorFlow ops that models may use, one row for each. */
export const opCategories: Readonly<Record<keyof typeof categories, readonly OpRow[]>> = categories;

const rowsByName = new Map(
  Object.values(categories).flatMap((rows) => rows.map((row) => [row.tfOpName, row])),
);

export function findRow(tfOpName: string): OpRow | undefined {
  return rowsByName.get(tfOpName);
}
