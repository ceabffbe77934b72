// Strings, and sparse and ragged data.
import { attribute, input, type TensorParam } from '../params';
import { type OpRow, rows } from '../row';

/** An op that core has under the same name, with these inputs in this order and no attributes. */
function direct(type: string, slots: string[], outputs: number): OpRow[] {
  const params: Record<string, TensorParam<'one'>> = Object.fromEntries(
    slots.map((slot, i) => [slot, input.tensor(i)]),
  );
  return rows(type, {
    params,
    outputs,
    // It only chooses the form of a gradient.
    ignored: ['sparse_gradient'],
    lower: (inputs, emit) => emit.several(outputs, type, inputs),
  });
}

export const sparse = [
  direct('SparseFillEmptyRows', ['indices', 'values', 'denseShape', 'defaultValue'], 4),
  direct('SparseReshape', ['inputIndices', 'inputShape', 'newShape'], 2),
  direct('SparseSegmentMean', ['data', 'indices', 'segmentIds'], 1),
  direct('SparseSegmentSum', ['data', 'indices', 'segmentIds'], 1),
].flat();

export const ragged = [
  direct('RaggedRange', ['starts', 'limits', 'deltas'], 2),
  rows('RaggedGather', {
    params: {
      paramsNestedSplits: input.tensors(0, 2),
      paramsDenseValues: input.tensor(-2),
      indices: input.tensor(-1),
      outputRaggedRank: attribute.int('OUTPUT_RAGGED_RANK'),
    },
    outputs: ({ outputRaggedRank }) => outputRaggedRank + 1,
    ignored: ['PARAMS_RAGGED_RANK'],
    lower: ({ outputRaggedRank, ...inputs }, emit) =>
      emit.several(outputRaggedRank + 1, 'RaggedGather', inputs, { outputRaggedRank }),
  }),
  rows('RaggedTensorToTensor', {
    params: {
      shape: input.tensor(0),
      values: input.tensor(1),
      defaultValue: input.tensor(2),
      rowPartitionTensors: input.tensors(3),
      rowPartitionTypes: attribute.strings('row_partition_types'),
    },
    ignored: ['num_row_partition_tensors'],
    lower: ({ rowPartitionTypes, ...inputs }, emit) =>
      emit('RaggedTensorToTensor', inputs, { rowPartitionTypes }),
  }),
].flat();

const x = input.tensor(0);

export const string = [
  rows('StaticRegexReplace', {
    params: {
      x,
      pattern: attribute.string('pattern'),
      rewrite: attribute.string('rewrite'),
      replaceGlobal: attribute.bool('replace_global', true),
    },
    lower: ({ x, pattern, rewrite, replaceGlobal }, emit) =>
      emit('StaticRegexReplace', [x], { pattern, rewrite: toReplacement(rewrite), replaceGlobal }),
  }),
  rows('StringNGrams', {
    params: {
      data: x,
      dataSplits: input.tensor(1),
      separator: attribute.string('separator'),
      nGramWidths: attribute.numbers('ngram_widths'),
      leftPad: attribute.string('left_pad'),
      rightPad: attribute.string('right_pad'),
      padWidth: attribute.int('pad_width'),
      preserveShortSequences: attribute.bool('preserve_short_sequences'),
    },
    outputs: 2,
    lower: ({ data, dataSplits, ...attrs }, emit) =>
      emit.several(2, 'StringNGrams', { data, dataSplits }, attrs),
  }),
  rows('StringSplit', {
    params: { input: x, delimiter: input.tensor(1), skipEmpty: attribute.bool('skip_empty', true) },
    outputs: 3,
    lower: ({ skipEmpty, ...inputs }, emit) => emit.several(3, 'StringSplit', inputs, { skipEmpty }),
  }),
  rows('StringToHashBucketFast', {
    params: { x, numBuckets: attribute.int('num_buckets') },
    lower: ({ x, numBuckets }, emit) => emit('StringToHashBucketFast', [x], { numBuckets }),
  }),
].flat();

/** From RE2's `\1` to JavaScript's `$1`. */
function toReplacement(rewrite: string): string {
  return rewrite.replace(/\\([\d\\])|\$/g, (_, escaped?: string) => {
    if (escaped === undefined) return '$$';
    return escaped === '\\' ? escaped : escaped === '0' ? '$&' : `$0${escaped}`;
  });
}
