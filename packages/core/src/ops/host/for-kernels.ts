export { raggedAxes } from './partitions';
export { RaggedGather, RaggedRange, RaggedTensorToTensor } from './ragged';
export { SparseFillEmptyRows, SparseReshape, sparseShapeAfter } from './sparse';
export { regexOf, StaticRegexReplace, StringNGrams, StringSplit, StringToHashBucketFast } from './strings';
export { fingerprint64 } from './fingerprint';
