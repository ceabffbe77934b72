export { fromPixels, fromPixelsAsync } from './from-pixels';
export { draw, toPixels } from './to-pixels';
