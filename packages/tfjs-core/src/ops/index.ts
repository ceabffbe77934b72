// The ops of TensorFlow.js. Nearly all are core's own functions, and so cost nothing more.
// prettier-ignore
export {
  abs, acos, acosh, add, addN, all, any, argMax, argMin, asin, asinh, atan, atan2, atanh, avgPool, avgPool3d,
  basicLSTMCell, batchNorm, batchNorm2d, batchNorm3d, batchNorm4d, batchToSpaceND, bincount, bitwiseAnd,
  booleanMaskAsync, broadcastArgs, broadcastTo, buffer, cast, ceil, clipByValue, clone, complex, concat,
  concat1d, concat2d, concat3d, concat4d, conv1d, conv2d, conv2dTranspose, conv3d, conv3dTranspose, cos, cosh,
  cosineWindow, cumprod, cumsum, denseBincount, depthToSpace, depthwiseConv2d, diag, dilation2d, div,
  divNoNan, dot, dropout, einsum, elu, enclosingPowerOfTwo, ensureShape, equal, erf, euclideanNorm, exp,
  expandDims, expm1, eye, fft, fill, floor, fused, gather, gatherND, greater, greaterEqual, ifft, imag,
  inTopKAsync, irfft, isFinite, isInf, isNaN, leakyRelu, less, lessEqual, linalg, linspace,
  localResponseNormalization, log, log1p, logicalAnd, logicalNot, logicalOr, logicalXor, logSigmoid,
  logSoftmax, logSumExp, losses, matMul, max, maximum, maxPool, maxPool3d, maxPoolWithArgmax, mean, meshgrid,
  min, minimum, mirrorPad, mod, moments, movingAverage, mul, multinomial, multiRNNCell, neg, norm, notEqual,
  oneHot, ones, onesLike, outerProduct, pad, pad1d, pad2d, pad3d, pad4d, pool, pow, prelu, print, prod,
  raggedGather, raggedRange, raggedTensorToTensor, rand, randomGamma, randomNormal, randomStandardNormal,
  randomUniform, randomUniformInt, range, real, reciprocal, relu, relu6, reshape, reverse, reverse1d,
  reverse2d, reverse3d, reverse4d, rfft, round, rsqrt, scalar, scatterND, selu, separableConv2d,
  setdiff1dAsync, sigmoid, sign, signal, sin, sinh, slice, slice1d, slice2d, slice3d, slice4d, softmax,
  softplus, spaceToBatchND, sparse, sparseToDense, spectral, split, sqrt, square, squaredDifference, squeeze,
  stack, step, stridedSlice, string, sub, sum, tan, tanh, tensor, tensor1d, tensor2d, tensor3d, tensor4d,
  tensor5d, tensor6d, tensorScatterUpdate, tile, topk, transpose, truncatedNormal, unique, unsortedSegmentSum,
  unstack, variable, where, whereAsync, zeros, zerosLike,
} from '@isotensor/core';
export { floorDiv, lowerBound, searchSorted, upperBound } from './conventions';
export { image } from './namespaces';
export { op, OP_SCOPE_SUFFIX } from './operation';
