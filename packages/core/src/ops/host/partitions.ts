// The lists that cut values into the rows of a ragged or sparse tensor.
import { fail } from '../../engine/errors';
import { checkRank } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';

/** Reads a list that never falls, and stays from 0 to `most`. */
export function checkRising(name: string, list: Tensor, most: number): Int32Array {
  checkRank(name, list.shape, 1);
  const values = list.dataSync<'int32'>();
  values.forEach((value, i) => {
    if (value < (values[i - 1] ?? 0) || value > most) {
      fail(`${name} must be sorted and from 0 to ${most}, but has ${value} at ${i}`);
    }
  });
  return values;
}

/** Reads the offsets at which rows start and end, which must cover `count` items. */
export function checkSplits(name: string, splits: Tensor, count: number): Int32Array {
  const values = checkRising(name, splits, count);
  if (values[0] !== 0 || values.at(-1) !== count) {
    fail(`${name} must run from 0 to ${count}, but runs from ${values[0]} to ${values.at(-1)}`);
  }
  return values;
}

/** One ragged axis: for each of its items, the row that holds it. */
export interface RaggedAxis {
  readonly rowCount: number;
  readonly rowIds: Int32Array;
}

/** Reads and checks the partitions of a ragged tensor with `valueCount` values, outermost first. */
export function raggedAxes(partitions: Tensor[], types: readonly string[], valueCount: number): RaggedAxis[] {
  const bySplits = types.every((type) => type === 'ROW_SPLITS');
  const byIds = types.every((type, i) => type === (i === 0 ? 'FIRST_DIM_SIZE' : 'VALUE_ROWIDS'));
  if (
    partitions.length !== types.length ||
    !((bySplits && types.length > 0) || (byIds && types.length > 1))
  ) {
    fail(
      `the ${partitions.length} row partitions must be all ROW_SPLITS, or FIRST_DIM_SIZE and then VALUE_ROWIDS, ` +
        `but the types are [${types}]`,
    );
  }
  const name = 'a row partition';
  if (bySplits) {
    return partitions.map((partition, i) => {
      const itemCount = i + 1 < partitions.length ? partitions[i + 1].size - 1 : valueCount;
      const splits = checkSplits(name, partition, itemCount);
      const rowIds = new Int32Array(itemCount);
      for (let row = 0; row + 1 < splits.length; row++) rowIds.fill(row, splits[row], splits[row + 1]);
      return { rowCount: splits.length - 1, rowIds };
    });
  }
  const [first, ...lists] = partitions;
  const counts = [...first.dataSync(), ...lists.map((list) => list.size)];
  if (first.size !== 1 || counts[0] < 0 || counts.at(-1) !== valueCount) {
    fail(`the row partitions must give one number of rows, and a row to each of ${valueCount} values`);
  }
  return lists.map((list, i) => ({ rowCount: counts[i], rowIds: checkRising(name, list, counts[i] - 1) }));
}
