export {
  ResizeBilinear,
  ResizeBilinearGrad,
  ResizeNearestNeighbor,
  ResizeNearestNeighborGrad,
} from './resize';
export type { ResizeAttrs } from './resize';
export { SampleImage } from './sample';
export { NonMaxSuppressionV3, NonMaxSuppressionV4, NonMaxSuppressionV5 } from './suppression';
