export { ArgMax, ArgMin } from './arg-extreme';
export { NearbyChannelSum } from './local-response';
export { FusedBatchNorm } from './normalization';
export { Cumprod, Cumsum } from './scan';
export { LogSoftmax, Softmax } from './softmax';
