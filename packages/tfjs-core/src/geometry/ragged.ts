// Ragged and sparse tensors: their shapes, and what a kernel says of bad ones. A size of -1 is unknown.

export enum RowPartitionType {
  FIRST_DIM_SIZE,
  VALUE_ROWIDS,
  ROW_LENGTHS,
  ROW_SPLITS,
  ROW_LIMITS,
  ROW_STARTS,
}

/** The types of these names, as far as they are known. */
export function getRowPartitionTypesHelper(names: string[]): RowPartitionType[] {
  const types = names.map((name) => RowPartitionType[name as keyof typeof RowPartitionType]);
  const unknown = types.findIndex((type) => typeof type !== 'number');
  return unknown < 0 ? types : types.slice(0, unknown);
}

export function getRaggedRank(types: RowPartitionType[]): number {
  return types.length - Number(types[0] === RowPartitionType.FIRST_DIM_SIZE);
}

/** The dense shape, from what was asked for and from the shape of the values. */
export function combineRaggedTensorToTensorShapes(
  raggedRank: number,
  shape: number[],
  valueShape: number[],
): number[] {
  if (valueShape == null) return shape?.slice() ?? [];
  const known = [...new Array<number>(raggedRank + 1).fill(-1), ...valueShape.slice(1)];
  const asked = shape ?? known;
  if (asked.length !== known.length || !agree(asked, known)) {
    throw new Error(`raggedTensorToTensor: the shape [${shape}] does not fit a ragged tensor of [${known}]`);
  }
  return asked.map((size, axis) => (size < 0 && known[axis] >= 0 ? known[axis] : size));
}

function agree(a: number[], b: number[]): boolean {
  return a.every((size, axis) => size < 0 || b[axis] < 0 || size === b[axis]);
}

export function validateDefaultValueShape(defaultShape: number[], valueShape: number[]): void {
  if (defaultShape == null || valueShape == null) return;
  const stretched = defaultShape.map((size) => (size === 1 ? -1 : size));
  if (defaultShape.length >= valueShape.length || !agree(stretched, valueShape.slice(1))) {
    throw new Error(
      `raggedTensorToTensor: a default of [${defaultShape}] does not fit values of [${valueShape}]`,
    );
  }
}

export const getSparseFillEmptyRowsIndicesDenseShapeMismatch = (count: number): string =>
  `sparseFillEmptyRows: the tensor has no rows, but ${count} indices`;
export const getSparseFillEmptyRowsNegativeIndexErrorMessage = (entry: number, row: number): string =>
  `sparseFillEmptyRows: entry ${entry} is in the negative row ${row}`;
export const getSparseFillEmptyRowsOutOfRangeIndexErrorMessage = (
  entry: number,
  row: number,
  rows: number,
): string => `sparseFillEmptyRows: entry ${entry} is in row ${row}, but there are ${rows} rows`;

export const getSparseReshapeMultipleNegativeOneOutputDimErrorMessage = (
  first: number,
  second: number,
): string => `sparseReshape: one size may be -1, but those of axes ${first} and ${second} are`;
export const getSparseReshapeNegativeOutputDimErrorMessage = (axis: number, size: number): string =>
  `sparseReshape: axis ${axis} has the negative size ${size}`;
export const getSparseReshapeEmptyTensorZeroOutputDimErrorMessage = (): string =>
  'sparseReshape: beside a size of 0, a -1 could stand for any size';
export const getSparseReshapeInputOutputMismatchErrorMessage = (from: number[], to: number[]): string =>
  `sparseReshape: the elements of [${from}] do not fit [${to}]`;
export const getSparseReshapeInputOutputMultipleErrorMessage =
  getSparseReshapeInputOutputMismatchErrorMessage;

export const getSparseSegmentReductionNegativeSegmentIdsErrorMessage = (): string =>
  'a segment id is negative';
export const getSparseSegmentReductionNonIncreasingSegmentIdsErrorMessage = (): string =>
  'the segment ids must be sorted';
export const getSparseSegmentReductionSegmentIdOutOfRangeErrorMessage = (id: number, rows: number): string =>
  `segment ids must be sorted and in [0, ${rows}), but found ${id}`;
export const getSparseSegmentReductionIndicesOutOfRangeErrorMessage = (
  at: number,
  index: number,
  rows: number,
): string => `indices must be in [0, ${rows}), but found ${index} at ${at}`;
