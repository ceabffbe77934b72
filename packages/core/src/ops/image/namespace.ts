export { resizeBilinear, resizeNearestNeighbor } from './resize';
