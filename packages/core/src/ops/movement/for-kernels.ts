export { MirrorPad, PadV2 } from './pad';
export { Concat, Pack, SplitV, Unpack } from './pieces';
export { Reverse, Transpose } from './reorder';
export { BroadcastArgs, BroadcastTo, Tile } from './repeat';
export { Slice, sliceOrigin } from './slice';
export { stridedBox, StridedSlice } from './strided-slice';
