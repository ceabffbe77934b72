// Strings are UTF-8 bytes, as in TensorFlow, so that a model's hashes and tokens come out the same.
import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { oneOutput, slot } from '../../definition/slots';
import { describeValue, fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { fromValues, type TensorInput, toTensor } from '../../tensor/make';
import { checkRank } from '../../tensor/shape';
import type { Scalar, Tensor, Tensor1D, Tensor2D } from '../../tensor/tensor';
import { toIndices } from '../indices';
import { checkSplits } from './partitions';

/** An empty list has no element to tell that it is one of strings. */
function toStrings(input: TensorInput, name: string): Tensor {
  const x = toTensor(input, name);
  return x !== input && x.size === 0 ? fromValues([], x.shape, 'string') : x;
}

/** Runs of neighbouring tokens, joined. */
export const StringNGrams = defineOp({
  name: 'StringNGrams',
  inputs: { data: slot.string, dataSplits: slot.int },
  outputs: { nGrams: {}, nGramsSplits: {} },
  attrs: {
    separator: attr.string(),
    nGramWidths: attr.ints().atLeast(1),
    leftPad: attr.string(),
    rightPad: attr.string(),
    padWidth: attr.int(),
    preserveShortSequences: attr.bool(),
  },
  check({ data, dataSplits }) {
    const [count] = checkRank('data', data.shape, 1);
    checkRank('dataSplits', dataSplits.shape, 1);
    if (count + dataSplits.size > 0) checkSplits('dataSplits', dataSplits, count);
  },
});

/**
 * Joins each run of `nGramWidths` neighbouring tokens. Sequence `i` is `data` from `dataSplits[i]` up to
 * `dataSplits[i + 1]`, with `padWidth` pads at each end; -1 gives as many as a width can use. With
 * `preserveShortSequences`, a sequence that is too short for any n-gram is joined whole.
 * @example string.stringNGrams(['a', 'b'], [0, 2], '-', [2], '<', '>', 1, false).nGrams.print(); // ['<-a', 'a-b', 'b->']
 */
export const stringNGrams = publicOp(
  'stringNGrams',
  (
    data: TensorInput<Tensor1D>,
    dataSplits: TensorInput,
    separator: string,
    nGramWidths: readonly number[],
    leftPad: string,
    rightPad: string,
    padWidth: number,
    preserveShortSequences: boolean,
  ): { nGrams: Tensor1D; nGramsSplits: Tensor1D } => {
    const [nGrams, nGramsSplits] = StringNGrams.call(
      { data: toStrings(data, 'data'), dataSplits: toIndices(dataSplits, 'dataSplits') },
      { separator, nGramWidths, leftPad, rightPad, padWidth, preserveShortSequences },
    ) as Tensor1D[];
    return { nGrams, nGramsSplits };
  },
);

/** The tokens of each string, as a sparse tensor. */
export const StringSplit = defineOp({
  name: 'StringSplit',
  inputs: { input: slot.string, delimiter: slot.string },
  outputs: { indices: {}, values: {}, shape: {} },
  attrs: { skipEmpty: attr.bool().default(true) },
  check({ input, delimiter }) {
    checkRank('input', input.shape, 1);
    checkRank('delimiter', delimiter.shape, 0);
  },
});

/**
 * Splits strings at any of the bytes of `delimiter`, or into single bytes if that is empty. The result is a sparse
 * tensor with a row for each string.
 * @example string.stringSplit(['a b', 'c'], ' ').values.print(); // ['a', 'b', 'c']
 */
export const stringSplit = publicOp(
  'stringSplit',
  (
    input: TensorInput<Tensor1D>,
    delimiter: TensorInput<Scalar>,
    skipEmpty?: boolean,
  ): { indices: Tensor2D; values: Tensor1D; shape: Tensor1D } => {
    const inputs = { input: toStrings(input, 'input'), delimiter: toTensor(delimiter, 'delimiter') };
    const [indices, values, shape] = StringSplit.call(inputs, { skipEmpty }) as [
      Tensor2D,
      Tensor1D,
      Tensor1D,
    ];
    return { indices, values, shape };
  },
);

/** A bucket for each string. */
export const StringToHashBucketFast = defineOp({
  name: 'StringToHashBucketFast',
  inputs: { input: slot.string },
  outputs: oneOutput,
  attrs: {
    numBuckets: attr
      .int()
      .atLeast(1)
      .atMost(2 ** 31),
  },
  infer: ({ input }) => ({ shape: input.shape, dtype: 'int32' }),
});

/**
 * The FarmHash fingerprint of each string, modulo `numBuckets`. It never changes, and is not cryptographic.
 * @example string.stringToHashBucketFast(['a', 'b'], 10).print(); // [9, 2]
 */
export const stringToHashBucketFast = publicOp(
  'stringToHashBucketFast',
  (input: TensorInput, numBuckets: number): Tensor =>
    StringToHashBucketFast.call({ input: toStrings(input, 'input') }, { numBuckets }),
);

/** Only the Unicode mode matches whole characters, but it refuses a loose brace and needless escapes. */
export function regexOf(pattern: string, everywhere: boolean): RegExp {
  for (const mode of ['u', '']) {
    try {
      return new RegExp(pattern, everywhere ? `${mode}g` : mode);
    } catch {
      continue;
    }
  }
  return fail(`pattern must be a regular expression, but is ${describeValue(pattern)}`);
}

/** Strings with the matches of a pattern replaced. */
export const StaticRegexReplace = defineOp({
  name: 'StaticRegexReplace',
  inputs: { x: slot.string },
  outputs: oneOutput,
  attrs: { pattern: attr.string(), rewrite: attr.string(), replaceGlobal: attr.bool().default(true) },
  infer({ x }, { pattern, replaceGlobal }) {
    regexOf(pattern, replaceGlobal);
    return x;
  },
});

/**
 * Replaces all matches of a regular expression, or only the first, as JavaScript's `replace` does. It matches whole
 * characters.
 * @example string.staticRegexReplace(['a   b'], ' +', ' ').print(); // ['a b']
 */
export const staticRegexReplace = publicOp(
  'staticRegexReplace',
  (input: TensorInput, pattern: string, rewrite: string, replaceGlobal?: boolean): Tensor =>
    StaticRegexReplace.call({ x: toStrings(input, 'input') }, { pattern, rewrite, replaceGlobal }),
);
