export { raggedAxes } from './partitions';
export { RaggedGather, RaggedRange, RaggedTensorToTensor } from './ragged';
export { regexOf } from './regex';
export { SparseFillEmptyRows, SparseReshape, sparseShapeAfter } from './sparse';
export { StaticRegexReplace, StringNGrams, StringSplit, StringToHashBucketFast } from './strings';
export { fingerprint64 } from './fingerprint';
