// A ragged tensor is flat values, and for each ragged axis a list that cuts the items inside it into rows.
import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { list, oneOutput, slot, taking } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type TensorInput, toTensor } from '../../tensor/make';
import { Tensor, type Tensor1D } from '../../tensor/tensor';
import { checkMinRank, toTensorLike } from '../arguments';
import { checkBroadcastsTo } from '../broadcasting';
import { checkCoordinates, toIndices } from '../indices';
import { checkDefault, movedGradient } from './moved-values';
import { checkRising, raggedAxes } from './partitions';

function toPartitions(partitions: readonly TensorInput[], name: string): Tensor[] {
  attr.custom('an array of tensors', Array.isArray).check(name, partitions);
  return partitions.map((partition) => toIndices(partition, name));
}

function countOf(values: Tensor): number {
  return checkMinRank('values', values.shape, 1)[0];
}

/** Chosen rows of a ragged tensor. */
export const RaggedGather = defineOp({
  name: 'RaggedGather',
  inputs: { paramsNestedSplits: list(slot.int), paramsDenseValues: slot.any, indices: slot.int },
  outputs: { outputNestedSplits: { list: true }, outputDenseValues: {} },
  attrs: { outputRaggedRank: attr.int() },
  check({ paramsNestedSplits, paramsDenseValues, indices }, { outputRaggedRank }) {
    const rowCount = paramsNestedSplits.reduceRight(
      (itemCount, splits) => checkRising('paramsNestedSplits', splits, itemCount).length - 1,
      countOf(paramsDenseValues),
    );
    if (paramsNestedSplits.length === 0 || paramsNestedSplits.some((splits) => splits.size === 0)) {
      fail('neither paramsNestedSplits nor a list in it may be empty');
    }
    checkCoordinates('indices', indices.dataSync(), [rowCount]);
    attr.oneOf([paramsNestedSplits.length + indices.rank - 1]).check('outputRaggedRank', outputRaggedRank);
  },
  gradient: { paramsDenseValues: movedGradient('RaggedGather', -1, 'paramsDenseValues') },
});

/**
 * Picks rows of a ragged tensor. The result has `outputRaggedRank = indices.rank + paramsNestedSplits.length - 1`
 * lists of splits.
 * @example raggedGather([[0, 1, 3]], [7, 8, 9], [1, 0], 1).outputDenseValues.print(); // [8, 9, 7]
 */
export const raggedGather = publicOp(
  'raggedGather',
  (
    paramsNestedSplits: readonly TensorInput[],
    paramsDenseValues: TensorInput,
    indices: TensorInput,
    outputRaggedRank: number,
  ): { outputNestedSplits: Tensor[]; outputDenseValues: Tensor } => {
    const inputs = {
      paramsNestedSplits: toPartitions(paramsNestedSplits, 'paramsNestedSplits'),
      paramsDenseValues: toTensor(paramsDenseValues, 'paramsDenseValues'),
      indices: toIndices(indices),
    };
    const outputs = RaggedGather.call(inputs, { outputRaggedRank });
    return { outputNestedSplits: outputs.slice(0, -1), outputDenseValues: outputs[outputs.length - 1] };
  },
);

const bound = taking('float32', 'int32');

/** A range in each row. */
export const RaggedRange = defineOp({
  name: 'RaggedRange',
  inputs: { starts: bound, limits: bound, deltas: bound },
  outputs: { rtNestedSplits: {}, rtDenseValues: {} },
  check({ starts, limits, deltas }) {
    const inputs = [starts, limits, deltas];
    const rows = inputs.find((input) => input.rank > 0)?.size;
    if (
      inputs.some(
        ({ rank, size, dtype }) => rank > 1 || (rank > 0 && size !== rows) || dtype !== starts.dtype,
      )
    ) {
      const found = inputs.map(({ shape, dtype }) => `${dtype} [${shape}]`).join(', ');
      fail(`starts, limits and deltas must be scalars or equally long lists of one dtype, but are ${found}`);
    }
    if (deltas.dataSync().includes(0)) fail('deltas must not be 0');
  },
});

/**
 * A ragged tensor whose row `i` is `range(starts[i], limits[i], deltas[i])`. A scalar serves all rows, and a row whose
 * delta leads away from its limit is empty.
 * @example raggedRange([0, 5], [3, 7], 1).rtDenseValues.print(); // [0, 1, 2, 5, 6]
 */
export const raggedRange = publicOp(
  'raggedRange',
  (
    starts: TensorInput,
    limits: TensorInput,
    deltas: TensorInput,
  ): { rtNestedSplits: Tensor1D; rtDenseValues: Tensor1D } => {
    const given = [starts, limits, deltas].find((input) => input instanceof Tensor);
    const plainAs = given?.dtype === 'int32' ? 'int32' : 'float32';
    const [rtNestedSplits, rtDenseValues] = RaggedRange.call({
      starts: toTensor(starts, 'starts', plainAs),
      limits: toTensor(limits, 'limits', plainAs),
      deltas: toTensor(deltas, 'deltas', plainAs),
    }) as Tensor1D[];
    return { rtNestedSplits, rtDenseValues };
  },
);

/** A ragged tensor, padded to a dense one. */
export const RaggedTensorToTensor = defineOp({
  name: 'RaggedTensorToTensor',
  inputs: { shape: slot.int, values: slot.any, defaultValue: slot.any, rowPartitionTensors: list(slot.int) },
  outputs: oneOutput,
  attrs: { rowPartitionTypes: attr.strings() },
  check({ shape, values, defaultValue, rowPartitionTensors }, { rowPartitionTypes }) {
    const raggedRank = raggedAxes(rowPartitionTensors, rowPartitionTypes, countOf(values)).length;
    const element = values.shape.slice(1);
    const sizes = [...shape.dataSync()];
    const fits = (size: number, axis: number): boolean =>
      size === -1 || (axis > raggedRank ? size === element[axis - raggedRank - 1] : size >= 0);
    if (
      shape.rank === 0 ? sizes[0] !== -1 : sizes.length !== raggedRank + values.rank || !sizes.every(fits)
    ) {
      fail(`shape [${sizes}] does not fit ${raggedRank} ragged axes over values of shape [${values.shape}]`);
    }
    checkDefault(defaultValue, values);
    checkBroadcastsTo('defaultValue', defaultValue.shape, element);
  },
  gradient: {
    values: movedGradient('RaggedTensorToTensor', 0, 'values', 'defaultValue'),
    defaultValue: movedGradient('RaggedTensorToTensor', 0, 'defaultValue', 'values'),
  },
});

/**
 * Pads the rows of a ragged tensor with `defaultValue`, or cuts them, to fit `shape`. A size of -1 is that of the
 * longest row, and the scalar -1 says so for all axes. The partitions are all `'ROW_SPLITS'`, or a
 * `'FIRST_DIM_SIZE'` followed by `'VALUE_ROWIDS'`.
 * @example raggedTensorToTensor(-1, [7, 8, 9], 0, [[0, 1, 3]], ['ROW_SPLITS']).print(); // [[7, 0], [8, 9]]
 */
export const raggedTensorToTensor = publicOp(
  'raggedTensorToTensor',
  (
    shape: TensorInput,
    values: TensorInput,
    defaultValue: TensorInput,
    rowPartitionTensors: readonly TensorInput[],
    rowPartitionTypes: readonly string[],
  ): Tensor => {
    const flat = toTensor(values, 'values');
    const inputs = {
      shape: toIndices(shape, 'shape'),
      values: flat,
      defaultValue: toTensorLike(flat, defaultValue, 'defaultValue'),
      rowPartitionTensors: toPartitions(rowPartitionTensors, 'rowPartitionTensors'),
    };
    return RaggedTensorToTensor.call(inputs, { rowPartitionTypes });
  },
);
