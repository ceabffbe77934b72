// The ops of TensorFlow.js. Most are core's own functions, and so cost nothing more.
// prettier-ignore
export {
  abs, acos, acosh, add, addN, asin, asinh, atan, atan2, atanh, avgPool, avgPool3d, basicLSTMCell, batchNorm,
  batchNorm2d, batchNorm3d, batchNorm4d, batchToSpaceND, bincount, bitwiseAnd, booleanMaskAsync,
  broadcastArgs, broadcastTo, buffer, cast, ceil, clipByValue, clone, complex, concat1d, concat2d, concat3d,
  concat4d, conv1d, conv2d, conv2dTranspose, conv3d, conv3dTranspose, cos, cosh, cosineWindow, cumprod,
  cumsum, denseBincount, depthToSpace, depthwiseConv2d, diag, dilation2d, div, divNoNan, dot, dropout, einsum,
  elu, enclosingPowerOfTwo, ensureShape, equal, erf, euclideanNorm, exp, expm1, eye, fft, floor, fused,
  gatherND, greater, greaterEqual, ifft, imag, inTopKAsync, irfft, isFinite, isInf, isNaN, leakyRelu, less,
  lessEqual, linalg, linspace, localResponseNormalization, log, log1p, logicalAnd, logicalNot, logicalOr,
  logicalXor, logSigmoid, logSoftmax, logSumExp, losses, maximum, maxPool, maxPool3d, maxPoolWithArgmax,
  meshgrid, minimum, mirrorPad, mod, moments, movingAverage, mul, multinomial, multiRNNCell, neg, norm,
  notEqual, oneHot, onesLike, outerProduct, pad, pad1d, pad2d, pad3d, pad4d, pool, pow, prelu, print,
  raggedGather, raggedRange, raggedTensorToTensor, rand, randomGamma, randomNormal, randomStandardNormal,
  randomUniform, randomUniformInt, range, real, reciprocal, relu, relu6, reverse, reverse1d, reverse2d,
  reverse3d, reverse4d, rfft, round, rsqrt, scatterND, selu, separableConv2d, setdiff1dAsync, sigmoid, sign,
  signal, sin, sinh, slice1d, slice2d, slice3d, slice4d, softmax, softplus, spaceToBatchND, sparse,
  sparseToDense, sqrt, square, squaredDifference, squeeze, step, stridedSlice, string, sub, tan,
  tanh, tensorScatterUpdate, transpose, truncatedNormal, unique, unsortedSegmentSum, variable, where,
  whereAsync, zerosLike,
} from '@isotensor/core';
export type { LSTMCellFunc } from '@isotensor/core';
export { floorDiv, lowerBound, searchSorted, upperBound } from './conventions';
export { image, spectral } from './namespaces';
export * from './loose-ops';
export { op, OP_SCOPE_SUFFIX } from './operation';
