import { ALL_DTYPES, array, build, exact, filled, NdArray, spec } from '../../authoring';
import type { Draw, Spec } from '../../authoring';
import { cut, drawSplits, flatInts, pickRows, splitsOf } from './lists';

/** A ragged tensor as nested lists of the numbers of its values. */
type Tree = number | Tree[];

function drawRagged(draw: Draw): { values: NdArray; splits: number[][] } {
  const values = draw.tensor(
    draw.shape({ minRank: 1, maxRank: 3, max: [400, 20, 20], budget: draw.budget / 8 }),
  );
  const splits = [drawSplits(draw, values.shape[0])];
  for (let more = draw.int(0, 2); more > 0; more--) splits.unshift(drawSplits(draw, splits[0].length - 1));
  return { values, splits };
}

function treeOf(splits: readonly ArrayLike<number>[], count: number): Tree[] {
  return splits.reduceRight<Tree[]>(cut, [...new Array(count).keys()]);
}

const gather = spec('raggedGather', {
  dtypes: ALL_DTYPES,
  args: (draw) => {
    const { values, splits } = drawRagged(draw);
    const rows = splits[0].length - 1;
    const indices = rows > 0 ? draw.indices(draw.shape({ maxRank: 3, budget: 8 }), rows) : flatInts([]);
    return [splits.map((list) => flatInts(list)), values, indices, splits.length + indices.rank - 1];
  },
  reference: (splits, values, indices, raggedRank) => {
    const tree = treeOf(
      splits.map((list) => list.values),
      values.shape[0],
    );
    const nest = (index: number[]): Tree =>
      index.length === indices.rank
        ? tree[indices.at(index)]
        : Array.from({ length: indices.shape[index.length] }, (_, i) => nest([...index, i]));
    let level = nest([]) as Tree[];
    const outputNestedSplits = Array.from({ length: raggedRank }, () => {
      const rows = level as Tree[][];
      level = rows.flat();
      return splitsOf(rows);
    });
    return { outputNestedSplits, outputDenseValues: pickRows(values, level as number[], [level.length]) };
  },
  accuracy: exact,
  refuses: {
    'an index past the last row': [[flatInts([0, 2])], filled([2]), flatInts([1]), 1],
    'splits out of order': [[flatInts([0, 2, 1])], filled([2]), flatInts([0]), 1],
    'splits past the values': [[flatInts([0, 3])], filled([2]), flatInts([0]), 1],
    'no splits': [[], filled([2]), flatInts([0]), 0],
    'a wrong ragged rank': [[flatInts([0, 2])], filled([2]), flatInts([0]), 2],
    'a result that no tensor can hold': [
      [flatInts([0, 2 ** 16])],
      filled([2 ** 16]),
      filled([2 ** 16], 'int32', 0),
      1,
    ],
  },
  effort: 0.5,
});

const range = spec('raggedRange', {
  dtypes: ['float32', 'int32'],
  args: (draw) => {
    const rows = draw.size({ budget: draw.budget / 16 });
    // Quarters add up exactly.
    const bounds = (low: number, high: number, nonZero = false): NdArray => {
      const drawn = draw.tensor(draw.bool(0.7) ? [rows] : [], { range: [low, high], nonZero });
      return drawn.dtype === 'float32' ? drawn.map((value) => (Math.round(value) || +nonZero) / 4) : drawn;
    };
    return [bounds(-20, 20), bounds(-20, 20), bounds(-5, 5, true)];
  },
  reference: (...inputs) => {
    const count = inputs.find((input) => input.rank > 0)?.size ?? 1;
    const [starts, limits, deltas] = inputs.map((input) => input.broadcastTo([count]).values);
    const rows = Array.from(starts, (start, row) => {
      const items = [];
      for (let item = start; (limits[row] - item) * deltas[row] > 0; item += deltas[row]) items.push(item);
      return items;
    });
    const items = rows.flat();
    return {
      rtNestedSplits: splitsOf(rows),
      rtDenseValues: new NdArray([items.length], inputs[0].dtype, items),
    };
  },
  accuracy: exact,
  gradient: false,
  examples: [[flatInts([-(2 ** 31)]), flatInts([2 ** 31 - 1]), flatInts([2 ** 30 + 1])]],
  refuses: {
    'a delta of 0': [array([0]), array([1]), array([0])],
    'a limit that is NaN': [array([0]), array([NaN]), array([1])],
    'lists of different lengths': [array([0, 0]), array([1]), array(1)],
    'a matrix': [filled([1, 1]), array(1), array(1)],
    'a range that no tensor can hold': [array([0]), array([1e12]), array([1])],
  },
  effort: 0.5,
});

const rowIdsOf = (splits: number[]): number[] =>
  splits.slice(1).flatMap((end, row) => new Array<number>(end - splits[row]).fill(row));

const toDense = spec('raggedTensorToTensor', {
  dtypes: ALL_DTYPES,
  args: (draw) => {
    const { values, splits } = drawRagged(draw);
    const element = values.shape.slice(1);
    // Padding to the longest row of each axis can multiply the size many times.
    const mayPadFully = values.shape[0] < 40;
    const sizes = draw.list(splits.length + 1, () => draw.int(mayPadFully ? -1 : 0, 6));
    const known = flatInts([...sizes, ...element.map((size) => draw.pick(size, -1))]);
    const shape = mayPadFully && draw.bool(0.3) ? array(-1, 'int32') : known;
    const byIds = draw.bool();
    const lists = splits.map((list) => flatInts(byIds ? rowIdsOf(list) : list));
    const types = splits.map(() => (byIds ? 'VALUE_ROWIDS' : 'ROW_SPLITS'));
    const partitions = byIds ? [array(splits[0].length - 1, 'int32'), ...lists] : lists;
    return [
      shape,
      values,
      draw.tensor(draw.broadcastable(element)),
      partitions,
      byIds ? ['FIRST_DIM_SIZE', ...types] : types,
    ];
  },
  reference: (shape, values, defaultValue, partitions, types) => {
    const splitsFromIds = ({ values: ids }: NdArray, axis: number): number[] => {
      const rows = axis > 0 ? partitions[axis].size : partitions[0].values[0];
      return Array.from({ length: rows + 1 }, (_, row) => ids.filter((id) => id < row).length);
    };
    const splits =
      types[0] === 'ROW_SPLITS'
        ? partitions.map((list) => list.values)
        : partitions.slice(1).map(splitsFromIds);
    const tree = treeOf(splits, values.shape[0]);
    let level: Tree[] = [tree];
    const sizes = Array.from({ length: splits.length + 1 }, (_, axis) => {
      const longest = Math.max(0, ...(level as Tree[][]).map((row) => row.length));
      level = level.flat();
      return shape.values[axis] >= 0 ? shape.values[axis] : longest;
    });
    const leafAt = (index: readonly number[]): number =>
      index.reduce<Tree>((node, i) => (node as Tree[])[i] ?? -1, tree) as number;
    return pickRows(values, build(sizes, leafAt).values, sizes, defaultValue);
  },
  accuracy: exact,
  refuses: {
    'a shape of another rank': [flatInts([2]), filled([2]), filled([]), [flatInts([0, 2])], ['ROW_SPLITS']],
    'splits past the values': [flatInts([1, 2]), filled([2]), filled([]), [flatInts([0, 3])], ['ROW_SPLITS']],
    'row ids without a number of rows': [
      flatInts([1, 2]),
      filled([2]),
      filled([]),
      [flatInts([0, 0])],
      ['VALUE_ROWIDS'],
    ],
    'a default that does not broadcast': [
      flatInts([1, 2]),
      filled([2]),
      filled([3]),
      [flatInts([0, 2])],
      ['ROW_SPLITS'],
    ],
    'a shape that no tensor can have': [
      flatInts([2 ** 20, 2 ** 20]),
      filled([2]),
      filled([]),
      [flatInts([0, 2])],
      ['ROW_SPLITS'],
    ],
  },
  effort: 0.5,
});

export const raggedSpecs: Spec[] = [gather, range, toDense];
