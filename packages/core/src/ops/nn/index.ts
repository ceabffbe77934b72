export {
  conv1d,
  conv2d,
  conv2dTranspose,
  conv3d,
  conv3dTranspose,
  depthwiseConv2d,
  separableConv2d,
} from './convolution';
export { dilation2d } from './dilation';
export { scaledDotProductAttention } from './attention';
export type { AttentionOptions } from './attention';
export * as fused from './fused-namespace';
export { avgPool, avgPool3d, maxPool, maxPool3d, maxPoolWithArgmax, pool } from './pooling';
export { basicLSTMCell, multiRNNCell } from './recurrent';
export type { LSTMCellFunc } from './recurrent';
