export { broadcastArgs, broadcastTo, tile } from './repeat';
export { ensureShape, expandDims, squeeze } from './axes';
export { batchToSpaceND, depthToSpace, spaceToBatchND } from './blocks';
export { reverse, transpose } from './reorder';
export {
  concat1d,
  concat2d,
  concat3d,
  concat4d,
  pad1d,
  pad2d,
  pad3d,
  pad4d,
  reverse1d,
  reverse2d,
  reverse3d,
  reverse4d,
  slice1d,
  slice2d,
  slice3d,
  slice4d,
} from './fixed-rank';
export { mirrorPad, pad } from './pad';
export { concat, split, stack, unstack } from './pieces';
export { slice } from './slice';
export { stridedSlice } from './strided-slice';
