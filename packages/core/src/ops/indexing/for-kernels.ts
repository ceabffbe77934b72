export { gathering, GatherNd, GatherV2 } from './gather';
export type { Gathering } from './gather';
export { coordinateShape, ScatterNd, TensorScatterUpdate } from './scatter';
export { DenseBincount, UnsortedSegmentSum } from './segments';
export { elementKeys, Unique } from './filtering';
export { ArgSort, SearchSorted, TopK } from './sort';
