export { gather, gatherND } from './gather';
export * as math from './math-namespace';
export { scatterND, sparseToDense, tensorScatterUpdate } from './scatter';
export { bincount, denseBincount, unsortedSegmentSum } from './segments';
export { booleanMaskAsync, setdiff1dAsync, unique, whereAsync } from './filtering';
export { argSort, inTopKAsync, lowerBound, searchSorted, sort, topk, upperBound } from './sort';
