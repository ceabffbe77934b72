export { grayscaleToRGB, rgbToGrayscale, threshold } from './colour';
export { cropAndResize } from './crop';
export { resizeBilinear, resizeNearestNeighbor } from './resize';
export {
  nonMaxSuppression,
  nonMaxSuppressionAsync,
  nonMaxSuppressionPadded,
  nonMaxSuppressionPaddedAsync,
  nonMaxSuppressionWithScore,
  nonMaxSuppressionWithScoreAsync,
} from './suppression';
export { flipLeftRight, rotateWithOffset, transform } from './warp';
