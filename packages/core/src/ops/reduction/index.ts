export { all, any, logSumExp, max, mean, min, prod, sum } from './reduce';
export { cumprod, cumsum } from './scan';
export { logSoftmax, softmax } from './softmax';
export { euclideanNorm, moments, movingAverage, norm } from './statistics';
export { argMax, argMin } from './arg-extreme';
export { localResponseNormalization } from './local-response';
export { batchNorm, batchNorm2d, batchNorm3d, batchNorm4d, layerNorm } from './normalization';
