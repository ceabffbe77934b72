export { sparseFillEmptyRows, sparseReshape } from './sparse';
export { sparseSegmentMean, sparseSegmentSum } from './sparse-segments';
