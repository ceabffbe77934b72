import type { OpRow } from '../row';
import { arithmetic, basicMath, logical } from './elementwise';
import { control } from './control';
import { convolution } from './convolution';
import { creation } from './creation';
import { graph } from './graph';
import { hashTable } from './hash-tables';
import { image } from './image';
import { lists } from './lists';
import { matrices, spectral } from './matrices';
import { normalization } from './normalization';
import { reduction } from './reduction';
import { dynamic, evaluation } from './selection';
import { sliceJoin } from './slice-join';
import { ragged, sparse } from './sparse';
import { string } from './strings';
import { transformation } from './transformation';
import { variables } from './variables';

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
  hashTable,
  lists,
  ragged,
  sparse,
  string,
  variables,
};

/** The TensorFlow ops that models may use, one row for each. */
export const opCategories: Readonly<
  Record<keyof typeof categories, readonly Pick<OpRow, 'tfOpName' | 'dlOpName'>[]>
> = categories;

const rowsByName = new Map(
  Object.values(categories).flatMap((rows) => rows.map((row) => [row.tfOpName, row])),
);

export function findRow(tfOpName: string): OpRow | undefined {
  return rowsByName.get(tfOpName);
}

const withResources = new Set([...hashTable, ...lists, ...variables].map((row) => row.tfOpName));

/** Whether a graph with this op may have values that are not tensors. */
export function makesResources(tfOpName: string): boolean {
  return withResources.has(tfOpName);
}
